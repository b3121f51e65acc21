import * as z from 'zod/mini';
import { positive, readsPath, requiredText, systemText } from '../parameters.ts';
import { defineTool, type Effect, type Tool } from '../tool.ts';

const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

export const gitTools: Tool[] = [
  defineTool({
    name: 'git_status',
    category: 'git',
    permission: 'read',
    description: 'Show the branch and the changed and untracked files.',
    parameters: z.object({}),
    effects: () => readsPath({}),
    run: async (_args, context) => (await import('./inspect.ts')).status(context),
  }),
  defineTool({
    name: 'git_diff',
    category: 'git',
    permission: 'read',
    description: 'Show unstaged changes to tracked files, or the staged ones.',
    parameters: z.object({ staged: z.optional(z.boolean()), path: z.optional(systemText) }),
    effects: readsPath,
    run: async (args, context) => (await import('./inspect.ts')).diff(args, context),
  }),
  defineTool({
    name: 'git_log',
    category: 'git',
    permission: 'read',
    description: 'List recent commits.',
    parameters: z.object({ count: z._default(positive, 20), path: z.optional(systemText) }),
    effects: readsPath,
    run: async (args, context) => (await import('./inspect.ts')).log(args, context),
  }),
  defineTool({
    name: 'git_commit',
    category: 'git',
    permission: 'exec',
    description: 'Commit only the given paths, new files included; without paths, what is staged. Use only when asked.',
    parameters: z.object({ message: requiredText, paths: z.optional(z.array(requiredText)) }),
    // Shown to the gate as the command it amounts to, so that a rule for `git commit` covers it.
    effects: ({ message, paths = [] }) => [
      {
        kind: 'shell',
        command: ['git commit -m', quote(message), ...(paths.length > 0 ? ['--', ...paths.map(quote)] : [])].join(' '),
        cwd: '.',
      },
      ...paths.map((path): Effect => ({ kind: 'read', path })),
    ],
    run: async (args, context) => (await import('./commit.ts')).commit(args, context),
  }),
];
