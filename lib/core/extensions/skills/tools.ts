import * as z from 'zod/mini';
import { requiredText } from '../../tools/parameters.ts';
import { defineTool, type Tool } from '../../tools/tool.ts';

const MAX_OPTIONS = 9;

export const skillTools: Tool[] = [
  defineTool({
    name: 'skill',
    category: 'skill',
    permission: 'read',
    description: "Load a skill's instructions.",
    parameters: z.object({ name: requiredText, args: z.optional(z.string()) }),
    effects: () => [],
    run: ({ name, args = '' }, { session, signal }) => session.skills.load(name, args, signal),
  }),
  defineTool({
    name: 'ask_user',
    category: 'skill',
    permission: 'read',
    rootOnly: true,
    description: 'Ask the user one question and wait. They pick an option or type an answer.',
    parameters: z.object({
      question: requiredText,
      options: z.optional(
        z.array(z.string()).check(z.refine((options) => options.length <= MAX_OPTIONS, `takes at most ${MAX_OPTIONS}`)),
      ),
    }),
    effects: () => [],
    run: ({ question, options = [] }, { session, signal }) => session.questions.ask(question, options, signal),
  }),
];
