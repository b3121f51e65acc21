import * as z from 'zod/mini';
import { positive, requiredText, systemText } from '../parameters.ts';
import { defineTool, type Tool } from '../tool.ts';

export const terminalTools: Tool[] = [
  defineTool({
    name: 'shell',
    category: 'terminal',
    permission: 'exec',
    description:
      'Run a bash command in the project, or in cwd. Each call is a fresh shell without input or terminal. ' +
      'timeout is in seconds. For servers and watchers set background: it returns an id and a log file. ' +
      'Long output is shortened and saved, so do not pipe it to head or tail. ' +
      'To read, search or edit files, prefer the other tools.',
    parameters: z.object({
      command: requiredText,
      cwd: z.optional(systemText),
      timeout: z._default(positive.check(z.maximum(3600)), 120),
      background: z.optional(z.boolean()),
    }),
    effects: ({ command, cwd }) => [{ kind: 'shell', command, cwd: cwd || '.' }],
    run: async (args, context) => (await import('./shell.ts')).runShell(args, context),
  }),
  defineTool({
    name: 'process_list',
    category: 'terminal',
    permission: 'read',
    description: 'List background commands with their state and latest output.',
    parameters: z.object({ allSessions: z.optional(z.boolean()) }),
    effects: () => [],
    run: async (args, context) => (await import('./processes.ts')).listProcesses(args, context),
  }),
  defineTool({
    name: 'process_kill',
    category: 'terminal',
    permission: 'exec',
    description: 'Stop or signal a background command and its children.',
    parameters: z.object({ id: requiredText, signal: z._default(z.enum(['TERM', 'KILL', 'INT', 'HUP']), 'TERM') }),
    effects: () => [],
    run: async (args, context) => (await import('./processes.ts')).killProcess(args, context),
  }),
];
