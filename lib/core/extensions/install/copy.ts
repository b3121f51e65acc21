import { promises as fs } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { isInside } from '../../permissions/paths.ts';
import { isSecretFile } from '../../tools/secret-files.ts';

const MAX_FILES = 100_000;
const MAX_BYTES = 1024 ** 3;
const MAX_DEPTH = 64;

/**
 * Copies a plugin, so that the copy refers to nothing outside itself. A link within the plugin stays a link; one to
 * elsewhere in `repository` becomes a copy of its target; any other is refused. Both paths have their links resolved.
 */
export async function copyPlugin(source: string, target: string, repository: string): Promise<void> {
  let files = 0;
  let bytes = 0;
  const refuse = (reason: string): never => {
    throw new SnowpeaError('invalid_params', `Nothing was installed: ${reason}.`);
  };

  async function copy(from: string, to: string, depth: number): Promise<void> {
    const stats = await fs.lstat(from);
    bytes += stats.size;
    if (++files > MAX_FILES || bytes > MAX_BYTES || depth > MAX_DEPTH) {
      refuse(`the plugin holds over ${MAX_FILES} files, 1 GB or ${MAX_DEPTH} levels of folders`);
    }
    if (stats.isSymbolicLink()) await copyLink(from, to, depth);
    else if (stats.isFile()) {
      await fs.copyFile(from, to);
      await fs.chmod(to, stats.mode & 0o111 ? 0o755 : 0o644);
    } else if (stats.isDirectory()) {
      await fs.mkdir(to);
      for (const name of await fs.readdir(from))
        if (name !== '.git') await copy(join(from, name), join(to, name), depth + 1);
    }
  }

  async function copyLink(from: string, to: string, depth: number): Promise<void> {
    const real = await fs.realpath(from).catch(() => undefined);
    if (real === undefined) return;
    if (
      !isInside(repository, real) ||
      isSecretFile(real) ||
      /(^|[/\\])\.git([/\\]|$)/.test(relative(repository, real))
    ) {
      refuse(`${relative(source, from)} is a link to ${real}, which is no part of the plugin. Remove the link`);
    }
    if (!isInside(source, real)) await copy(real, to, depth + 1);
    else await fs.symlink(relative(dirname(to), join(target, relative(source, real))) || '.', to);
  }

  await copy(source, target, 0);
}
