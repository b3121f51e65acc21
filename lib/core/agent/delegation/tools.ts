import * as z from 'zod/mini';
import { positive, requiredText } from '../../tools/parameters.ts';
import { defineTool, type Tool } from '../../tools/tool.ts';

const MAX_TIMEOUT_SEC = 86_400;
const MAX_TODOS = 100;

export const agentTools: Tool[] = [
  defineTool({
    name: 'delegate_task',
    category: 'delegate',
    permission: 'delegate',
    description:
      'Hand large, separable work to one of <agents>; get its reply. It sees only task. Calls in one reply run in parallel. timeout: seconds.',
    parameters: z.object({
      task: requiredText,
      agent: z.optional(z.string()),
      tools: z.optional(z.array(z.string())),
      timeout: z.optional(positive),
      model: z.optional(z.string()),
    }),
    effects: () => [],
    async run({ timeout, tools, ...assignment }, context) {
      const { delegateTask } = await import('./delegate-tool.ts');
      const timeoutSec = timeout && Math.min(timeout, MAX_TIMEOUT_SEC);
      // Some models send an empty list for an argument that they mean to leave out.
      return delegateTask({ ...assignment, timeoutSec, tools: tools?.length ? tools : undefined }, context);
    },
  }),
  defineTool({
    name: 'todo',
    category: 'todo',
    permission: 'read',
    rootOnly: true,
    description: 'Show a checklist for work of 3+ steps. Resend it whole as you go.',
    parameters: z.object({
      items: z
        .array(z.object({ text: z.string(), status: z.enum(['pending', 'active', 'done']) }))
        .check(z.refine((items) => items.length <= MAX_TODOS, `takes at most ${MAX_TODOS}`)),
    }),
    effects: () => [],
    async run({ items }, { session }) {
      session.log.record('todos', { items });
      return `${items.filter(({ status }) => status === 'done').length} of ${items.length} done.`;
    },
  }),
];
