import { statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { Entry } from './entry.ts';

export const isFileIn = (folder: string, word: string): boolean => {
  try {
    return !isAbsolute(word) && statSync(join(folder, word)).isFile();
  } catch {
    return false;
  }
};

/** The user's own servers start in whichever project is open. This keeps that project from supplying their code. */
export function guestCommand({ command, args, env, cwd = '' }: Entry): { command: string[]; env: Entry['env'] } {
  const script = args.find((word) => !word.startsWith('-') && word !== 'run') ?? '';
  const relative = command.includes('/') && !isAbsolute(command) ? command : isFileIn(cwd, script) && script;
  if (relative) throw new Error(`${relative} would come from the open project. Give its full path, or set "cwd"`);

  const program = basename(command);
  // npx prefers the project's node_modules, and obeys its .npmrc.
  const prefix = program === 'npx' ? ['--prefix', join(process.execPath, '..', '..')] : [];
  // `python -m` looks in the current directory first.
  const safePath = program.startsWith('python') && args.includes('-m');
  return { command: [command, ...prefix, ...args], env: safePath ? { PYTHONSAFEPATH: '1', ...env } : env };
}
