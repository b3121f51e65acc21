import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../protocol/home.ts';

/** Where a program is installed. Relative PATH entries are skipped: they would let a project supply its own `git`. */
export function onPath(name: string, env: Environment): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);
  const folder = folders.find((candidate) => existsSync(join(candidate, file)));
  return folder && join(folder, file);
}
