import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isInside } from '../../permissions/paths.ts';
import type { Claim } from '../../settings/trust.ts';
import { isUserFolder } from '../roots.ts';
import { commandLineOf, describeHook, type Hook, readHookFiles } from './hook-files.ts';

const FILES = {
  '.claude': ['settings.json', 'settings.local.json'],
  '.snowpea': ['settings.json', 'hooks/hooks.json'],
};
const SCRIPT = /\.(sh|bash|zsh|fish|ps1|py|[cm]?[jt]s|rb|pl|php|lua)$/i;
const MAX_SCRIPT_BYTES = 8 * 1024 * 1024;

export type HookClaim = Claim & { hook: Hook };

/** A project's hooks, each as something to be trusted. The user's own folders are not the project's. */
export function hookClaims(
  workdir: string,
  home: string,
  userHome?: string,
  onProblem: (problem: string) => void = () => {},
): HookClaim[] {
  const userFolders = userHome ? [home, join(userHome, '.claude')] : [home];
  const files = Object.entries(FILES).flatMap(([name, names]) => {
    const folder = join(workdir, name);
    return existsSync(folder) && !isUserFolder(folder, userFolders) ? names.map((file) => join(folder, file)) : [];
  });
  const { hooks, disabled } = readHookFiles(files, onProblem);
  return hooks.map((hook) => {
    const { file, event, ...rest } = hook;
    return {
      hook,
      file: relative(workdir, file),
      path: ['hooks', event],
      // Read only for a project that has been trusted before, or is being trusted now.
      get value() {
        return { ...rest, scripts: scriptDigests(hook, workdir) };
      },
      line: `hook ${describeHook(hook)}`,
      dormant: disabled,
    };
  });
}

/** A hook is usually a script of the project, and a change to that is a change to the hook. */
function scriptDigests(hook: Hook, workdir: string): string[] {
  const line = commandLineOf(hook).replace(
    /"?\$\{?(CLAUDE_PROJECT_DIR|PWD)(:-[^}]*)?\}?"?|"?\$\(git rev-parse --show-toplevel\)"?/g,
    '.',
  );
  const quoted = Array.from(line.matchAll(/"([^"]+)"|'([^']+)'/g), (match) => match[1] ?? match[2] ?? '');
  const words = line
    .replace(/>+\s*\S+/g, '')
    .replace(/["']/g, '')
    .split(/[\s;&|()<=`]+/);
  return [...new Set([...words, ...quoted, hook.command, ...(hook.args ?? [])])].flatMap((word) => {
    try {
      const path = resolve(workdir, word);
      const stats = isInside(workdir, path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      if (!stats?.isFile() || !(SCRIPT.test(path) || stats.mode & 0o111)) return [];
      if (stats.size > MAX_SCRIPT_BYTES) return [`${stats.size} ${stats.mtimeMs}`];
      return [process.getBuiltinModule('node:crypto').createHash('sha256').update(readFileSync(path)).digest('hex')];
    } catch {
      return [];
    }
  });
}
