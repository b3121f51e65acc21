import { promises as fs, lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';

const PREFIX = '.staging-';
const ABANDONED_AFTER_MS = 24 * 3600_000;

/** Lends `work` a hidden folder in `parent`, from which a result can be moved into place at one stroke. */
export async function withStaging<Result>(parent: string, work: (staging: string) => Promise<Result>): Promise<Result> {
  await fs.mkdir(parent, { recursive: true, mode: 0o700 });
  for (const name of await fs.readdir(parent)) {
    const stats = name.startsWith(PREFIX) ? lstatSync(join(parent, name), { throwIfNoEntry: false }) : undefined;
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await remove(join(parent, name));
  }
  const staging = await fs.realpath(await fs.mkdtemp(join(parent, PREFIX)));
  try {
    return await work(staging);
  } finally {
    await remove(staging);
  }
}

/** Synchronous, so that no turn sees the moment between the two moves. Without `fresh`, only takes `target` away. */
export function swapIn(staging: string, target: string, fresh?: string): void {
  const previous = lstatSync(target, { throwIfNoEntry: false }) && join(staging, 'previous');
  if (previous) renameSync(target, previous);
  try {
    if (fresh) renameSync(fresh, target);
  } catch (error) {
    if (previous) renameSync(previous, target);
    throw error;
  }
}

export const remove = (path: string): Promise<void> => fs.rm(path, { recursive: true, force: true });
