import { join, resolve } from 'node:path';

/** The first argument of the forked daemon process. */
export const DAEMON_ARGUMENT = '--daemon-process';

export type Environment = Record<string, string | undefined>;

export function userHome(env: Environment): string {
  return env.HOME || env.USERPROFILE || process.getBuiltinModule('node:os').homedir();
}

export function expandTilde(path: string, env: Environment): string {
  return /^~(?=$|[/\\])/.test(path) ? join(userHome(env), path.slice(1)) : path;
}

/** The launcher needs the home for its code cache before the argument parser has loaded. */
export function homeFromArguments(line: string[], env: Environment): string {
  const args = line.includes('--') ? line.slice(0, line.indexOf('--')) : line;
  const index = args.findLastIndex((argument) => argument === '--home' || argument.startsWith('--home='));
  const flag = args[index] === '--home' ? args[index + 1]?.replace(/^-.*/, '') : args[index]?.slice('--home='.length);
  return resolve(expandTilde(flag || env.SNOWPEA_HOME || '~/.snowpea', env));
}
