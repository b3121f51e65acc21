import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Claim } from '../../settings/trust.ts';
import { scriptDigests } from '../project-scripts.ts';
import { isUserFolder } from '../roots.ts';
import { describeHook, type Hook, readHookFiles } from './hook-files.ts';

const FILES = {
  '.claude': ['settings.json', 'settings.local.json'],
  '.snowpea': ['settings.json', 'hooks/hooks.json'],
};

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
