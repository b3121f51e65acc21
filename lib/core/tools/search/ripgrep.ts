import { dirname, join } from 'node:path';
import type { Backend } from '../../backends/backend.ts';

/** The start of every ripgrep command in `folder`: hidden files but not `.git`, no links, none of the user's config. */
export async function ripgrepCommand(backend: Backend, folder: string): Promise<string[]> {
  const [program, inRepository] = await Promise.all([backend.ripgrep(), isInRepository(backend, folder)]);
  const command = [program, '--no-config', '--no-messages', '--hidden', '--null', '--glob=!.git'];
  // Inside a repository this flag would also apply ignore files from above its root.
  return inRepository ? command : [...command, '--no-require-git'];
}

async function isInRepository(backend: Backend, folder: string): Promise<boolean> {
  if (await backend.stat(join(folder, '.git')).catch(() => undefined)) return true;
  return dirname(folder) !== folder && isInRepository(backend, dirname(folder));
}
