import * as z from 'zod/mini';
import { positive, readsPath, requiredText, systemText } from '../parameters.ts';
import { defineTool, type Tool } from '../tool.ts';

export const searchTools: Tool[] = [
  defineTool({
    name: 'glob',
    category: 'file',
    permission: 'read',
    description:
      'Find files under path (default: the project) by a pattern such as src/**/*.{ts,js}. ' +
      'A pattern without / matches names at any depth. Skips what git ignores.',
    parameters: z.object({ pattern: requiredText, path: z.optional(systemText), limit: z._default(positive, 500) }),
    effects: readsPath,
    run: async (args, context) => (await import('./search.ts')).glob(args, context),
  }),
  defineTool({
    name: 'grep',
    category: 'file',
    permission: 'read',
    description:
      'Search a file or folder (default: the project) for a ripgrep regex; returns path:line:text. ' +
      'glob picks files, such as *.py. Skips ignored, binary and secret files.',
    parameters: z.object({
      pattern: requiredText,
      path: z.optional(systemText),
      glob: z.optional(systemText),
      ignoreCase: z.optional(z.boolean()),
      limit: z._default(positive, 200),
    }),
    effects: readsPath,
    run: async (args, context) => (await import('./search.ts')).grep(args, context),
  }),
];
