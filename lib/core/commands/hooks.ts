import { describeHook } from '../extensions/hooks/hook-files.ts';
import type { Command } from './command.ts';
import { code, list } from './markdown.ts';

export const hooksCommand: Command = {
  name: 'hooks',
  summary: 'list the hooks in force, and the file of each',
  queued: true,
  run: (_args, { session }) =>
    list(session.hooks.inForce().map((hook) => `${code(describeHook(hook))} from ${code(hook.file)}`)) ||
    'No hooks are in force.',
};
