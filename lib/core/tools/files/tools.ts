import * as z from 'zod/mini';
import { positive, readsPath, requiredText, systemText } from '../parameters.ts';
import { defineTool, type Effect, type Tool, type ToolContext, type ToolOutcome } from '../tool.ts';

const writesPath = ({ path }: { path: string }): Effect[] => [{ kind: 'write', path }];

/** Agents share files. A change is a read and then a write, and nobody else's may come between them. */
const alone = ({ session, signal }: ToolContext, change: () => Promise<ToolOutcome>): Promise<ToolOutcome> =>
  session.root.workspace.fileChanges.run(change, signal);

export const fileTools: Tool[] = [
  defineTool({
    name: 'read_file',
    category: 'file',
    permission: 'read',
    description:
      'Read a text file, or look at an image or PDF. Each line starts with its number and a tab, which are not part of the file. ' +
      'Long files come in pages: offset is the first line, limit the number of lines.',
    parameters: z.object({
      path: requiredText,
      offset: z.optional(z.int().check(z.minimum(0))),
      limit: z.optional(positive),
    }),
    effects: readsPath,
    run: async (args, context) => (await import('./read.ts')).readFile(args, context),
  }),
  defineTool({
    name: 'write_file',
    category: 'file',
    permission: 'write',
    description:
      'Create a file and its folders, or replace all of a file that you have read. For a partial change use edit_file.',
    parameters: z.object({ path: requiredText, content: z.string() }),
    effects: writesPath,
    run: (args, context) => alone(context, async () => (await import('./write.ts')).writeFile(args, context)),
  }),
  defineTool({
    name: 'edit_file',
    category: 'file',
    permission: 'write',
    description:
      'Replace old with new in a file. Copy old exactly, with its indentation and without line numbers. ' +
      'It must occur once, so include just enough nearby lines, or set replaceAll.',
    parameters: z.object({
      path: requiredText,
      old: z.string().check(z.minLength(1)),
      new: z.string(),
      replaceAll: z.optional(z.boolean()),
    }),
    effects: writesPath,
    run: (args, context) => alone(context, async () => (await import('./edit.ts')).editFile(args, context)),
  }),
  defineTool({
    name: 'list_dir',
    category: 'file',
    permission: 'read',
    description: 'List one folder (default: the project). Folders end in /, links in @.',
    parameters: z.object({ path: z.optional(systemText) }),
    effects: readsPath,
    run: async (args, context) => (await import('./list.ts')).listFolder(args, context),
  }),
];
