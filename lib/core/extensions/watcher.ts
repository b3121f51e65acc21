import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { watch } from 'chokidar';
import { KIND_FOLDERS, type Root } from './roots.ts';

/** An editor saves a file in several steps. */
const SETTLE_MS = 150;
const WATCH_DEPTH = 2;

/** The folders that people edit by hand. Plugins and built-ins change only through snowpea. */
export function editableFolders(roots: Root[]): string[] {
  return roots
    .filter(({ source }) => source === 'project' || source === 'global')
    .flatMap(({ folder }) => Object.values(KIND_FOLDERS).map((name) => join(folder, name)))
    .filter(existsSync);
}

/** Calls `onChange` once watching has begun and after each change to a definition. Returns what ends it. */
export function watchDefinitions(folders: string[], onChange: () => void): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const changed = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MS).unref();
  };
  const watcher = watch(folders, {
    ignoreInitial: true,
    followSymlinks: false,
    depth: WATCH_DEPTH,
    ignored: (path, stats) => /[/\\](node_modules|\.git)$/.test(path) || (!!stats?.isFile() && !/\.md$/i.test(path)),
  });
  // Out of watches, say: the next use still sees every change.
  watcher
    .on('all', changed)
    .on('ready', changed)
    .on('error', () => {});
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
