import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { FileInfo } from '../backends/backend.ts';
import { similarityTo } from './similarity.ts';
import type { ToolContext } from './tool.ts';

/** Relative to the project when inside it, else absolute. */
export function projectPath(workdir: string, path: string): string {
  const inside = relative(workdir, path);
  return inside === '..' || inside.startsWith(`..${sep}`) || isAbsolute(inside) ? path : inside || '.';
}

export interface Located extends FileInfo {
  /** Absolute, with links resolved. */
  path: string;
  /** For messages. */
  name: string;
}

/** Finds a file or folder that has to exist. */
export async function locate(written: string | undefined, context: ToolContext): Promise<Located> {
  const absolute = context.resolve(written || '.');
  const name = projectPath(context.workdir, absolute);
  const [path, info] = await Promise.all([context.backend.realPath(absolute), context.backend.stat(absolute)]);
  if (!info) throw new Error(`${name} does not exist.${await suggest(absolute, context)}`);
  if (info.kind === 'other') throw new Error(`${name} is a pipe, socket or device, not a file.`);
  return { ...info, path, name };
}

/** Names near the first missing part of a path. Only the project is listed: the gate was asked about nothing else. */
async function suggest(missing: string, { backend, workdir }: ToolContext): Promise<string> {
  let part = missing;
  while (dirname(part) !== part && !(await backend.stat(dirname(part)))) part = dirname(part);
  const folder = dirname(part);
  if (isAbsolute(projectPath(workdir, await backend.realPath(folder)))) return '';
  const similarity = similarityTo(basename(part));
  const near = (await backend.list(folder).catch(() => []))
    .map(({ name, kind }) => ({ name: kind === 'directory' ? `${name}/` : name, score: similarity(name) }))
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ name }) => join(projectPath(workdir, folder), name));
  return near.length > 0 ? ` Did you mean ${near.join(' or ')}?` : '';
}
