import { createReadStream, createWriteStream, type Dirent, promises as fs, mkdirSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { systemCode } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Backend, FileInfo } from './backend.ts';
import { writeInPlace } from './local-write.ts';

/** The daemon's own machine. Commands get the environment of the client that is prompting. */
export function createLocalBackend(getEnv: () => Environment): Backend {
  return {
    id: 'local',
    ripgrep: async () => (await import('@vscode/ripgrep')).rgPath,
    spawn: async (request) => (await import('./local-process.ts')).startProcess(request, getEnv()),
    realPath,
    async stat(path) {
      const stats = await fs.stat(path).catch(ignoreMissing);
      return stats && { kind: kindOf(stats), size: stats.size };
    },
    async list(path) {
      const entries = await fs.readdir(path, { withFileTypes: true });
      return entries.map((entry) => ({ name: entry.name, kind: entry.isSymbolicLink() ? 'link' : kindOf(entry) }));
    },
    read: (path) => fs.readFile(path),
    readStream: (path) => createReadStream(path, { highWaterMark: 256 * 1024 }),
    write: async (path, content) => writeInPlace(await realPath(path), content),
    createPrivateFile(path) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      return createWriteStream(path, { mode: 0o600 });
    },
  };
}

function kindOf(entry: Stats | Dirent): FileInfo['kind'] {
  if (entry.isFile()) return 'file';
  return entry.isDirectory() ? 'directory' : 'other';
}

function ignoreMissing(error: unknown): undefined {
  if (systemCode(error) !== 'ENOENT' && systemCode(error) !== 'ENOTDIR') throw error;
}

const MAX_LINKS = 40;

async function realPath(path: string, links = 0): Promise<string> {
  const real = await fs.realpath(path).catch(ignoreMissing);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const parent = await realPath(dirname(path), links);
  const last = join(parent, basename(path));
  const target = await fs.readlink(last).catch(() => undefined);
  if (target === undefined) return last;
  if (links >= MAX_LINKS) throw new Error(`${path} is a link that leads back to itself.`);
  // Not joined: a `..` in the target applies after the links before it.
  return realPath(isAbsolute(target) ? target : parent + sep + target, links + 1);
}
