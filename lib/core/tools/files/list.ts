import { linesThatFit } from '../bounds.ts';
import { locate } from '../paths.ts';
import type { ToolContext } from '../tool.ts';

const SUFFIXES = { file: '', other: '', directory: '/', link: '@' };

export async function listFolder(args: { path?: string }, context: ToolContext): Promise<string> {
  const folder = await locate(args.path, context);
  if (folder.kind !== 'directory') throw new Error(`${folder.name} is a file. Use read_file.`);
  const names = (await context.backend.list(folder.path)).map(({ name, kind }) => name + SUFFIXES[kind]).sort();
  if (names.length === 0) return '[Empty folder.]';
  const shown = linesThatFit(names, context.maxOutputChars);
  if (shown.length === names.length) return shown.join('\n');
  return [...shown, `[${shown.length} of ${names.length} entries. Use glob to pick some.]`].join('\n');
}
