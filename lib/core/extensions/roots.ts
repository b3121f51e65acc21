import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeFailure } from '../../protocol/errors.ts';
import { userHome } from '../../protocol/home.ts';
import type { Place } from '../commands/command.ts';
import type { DefinitionKind } from './definition.ts';
import { installedPlugins, type Plugin, pluginPath } from './plugins.ts';

/** A folder that may hold `skills/`, `commands/` and `agents/`. */
export interface Root {
  folder: string;
  /** `builtin`, `global`, `plugin:<name>` or `project`. */
  source: string;
  plugin?: Plugin;
  /** No link may lead out of this folder. */
  boundary?: string;
}

export const KIND_FOLDERS = { command: 'commands', skill: 'skills', agent: 'agents' } as const;

/** The daemon's bundle is in dist/, beside it. */
const BUILT_IN = join(dirname(import.meta.filename), '..', 'SKILL_CATALOG');

export const pluginRoot = (plugin: Plugin): Root => ({ folder: plugin.root, source: `plugin:${plugin.name}`, plugin });

/** Those that exist, weakest first. */
export function rootsOf({ core: { home }, workdir, env }: Place, onProblem: (message: string) => void): Root[] {
  const claudeHome = join(userHome(env), '.claude');
  const inProject = (name: string): Root => ({ folder: join(workdir, name), source: 'project', boundary: workdir });
  const ownRoots = [inProject('.claude'), inProject('.snowpea')].filter(
    ({ folder }) => existsSync(folder) && !isUserFolder(folder, [home, claudeHome]),
  );
  return [
    { folder: BUILT_IN, source: 'builtin' },
    { folder: home, source: 'global' },
    ...installedPlugins(home, onProblem).map(pluginRoot),
    ...(existsSync(claudeHome) ? [{ folder: claudeHome, source: 'global' }] : []),
    ...ownRoots,
  ];
}

/** In the user's home directory, the project's folders are the user's own. */
export function isUserFolder(folder: string, userFolders: string[]): boolean {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
  return userFolders.some((other) => real(other) === real(folder));
}

/** The folders and files that hold one kind. A manifest adds to `skills/`, and replaces the other two. */
export function pathsOf(
  { folder, plugin }: Root,
  kind: DefinitionKind,
  onProblem: (message: string) => void,
): string[] {
  const usual = join(folder, KIND_FOLDERS[kind]);
  const listed = plugin?.manifest[KIND_FOLDERS[kind]];
  if (!plugin || listed === undefined) return [usual];
  const paths = [listed].flat().flatMap((written) => {
    try {
      const path = pluginPath(plugin, written);
      if (existsSync(path)) return [path];
      onProblem(`The plugin ${plugin.name} names ${written}, which does not exist.`);
    } catch (error) {
      onProblem(describeFailure(error).message);
    }
    return [];
  });
  return kind === 'skill' ? [usual, ...paths] : paths;
}
