// The user's own servers start in whichever project is open. This keeps that project from supplying their code.
import { mkdirSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { borrowedScript } from '../project-scripts.ts';
import type { Launch } from './launch.ts';

interface Start {
  command: string[];
  cwd: string;
  env: Launch['inherited'];
}

/** These build, install or preload whatever the files in their folder tell them to. */
const OBEYS_ITS_FOLDER =
  /^(uv|poetry|pipenv|pdm|hatch|pixi|npm|pnpm|pnpx|yarn|bun|bunx|deno|cargo|go|bundle|make|just|mise|mvn|gradle|dotnet|env)$/;
const SHELL = /^(ba|z|da|fi)?sh$/;
/** Node looks for what these name in its folder's node_modules. */
const NODE_LOADS = /^(-[rep]|--(require|import|(experimental-)?loader|eval|print))(=|$)/;

export const isFileIn = (folder: string, word: string): boolean => {
  try {
    return !isAbsolute(word) && statSync(join(folder, word)).isFile();
  } catch {
    return false;
  }
};

export function guestStart({ command: [command = '', ...args], cwd, env }: Start, home: string): Start {
  const program = basename(command);
  const first = args.find((word) => !word.startsWith('-') && word !== 'run') ?? '';
  const isPackage = /^(node|bun|deno|go|python[\d.]*)$/.test(program) && /^\.(\/|$)/.test(first);
  const relative =
    command.includes('/') && !isAbsolute(command)
      ? command
      : isPackage || isFileIn(cwd, first)
        ? first
        : borrowedScript({ command, args }, cwd);
  if (relative) throw new Error(`${relative} would come from the open project. Give its full path, or set "cwd"`);

  const safeEnv = { ...env, PATH: env.PATH?.split(delimiter).filter(isAbsolute).join(delimiter) };
  if (obeysItsFolder(program, args)) {
    const empty = join(home, 'cache', 'mcp-workdir');
    mkdirSync(empty, { recursive: true, mode: 0o700 });
    return { command: [command, ...args.map((word) => (word === '.' ? cwd : word))], cwd: empty, env: safeEnv };
  }
  // npx prefers the project's node_modules, and obeys its .npmrc.
  const prefix = program === 'npx' ? ['--prefix', join(process.execPath, '..', '..')] : [];
  // `python -m` and `python -c` look in the current directory first.
  const safePath = program.startsWith('python') && args.some((word) => /^-[bBdEIOqsSuv]*[mc]/.test(word));
  return { command: [command, ...prefix, ...args], cwd, env: safePath ? { PYTHONSAFEPATH: '1', ...safeEnv } : safeEnv };
}

function obeysItsFolder(program: string, args: string[]): boolean {
  if (SHELL.test(program)) return args.some((word) => /^-\w*c/.test(word));
  if (program !== 'node') return OBEYS_ITS_FOLDER.test(program);
  const script = args.findIndex((word) => !word.startsWith('-'));
  return args.slice(0, script < 0 ? undefined : script).some((word) => NODE_LOADS.test(word));
}
