import { plural } from '../../../protocol/plural.ts';
import { MASKED_KEY } from '../../settings/secrets.ts';
import { locate, projectPath } from '../paths.ts';
import type { ToolContext } from '../tool.ts';
import { isAscii, legacyEncodingError, save } from './save.ts';
import { loadTextFile, type TextFile, withLineFeeds } from './text-file.ts';

export async function writeFile(args: { path: string; content: string }, context: ToolContext): Promise<string> {
  const { backend, workspace } = context;
  if (args.path.endsWith('/')) throw new Error(`${args.path} names a folder. Give the path of a file.`);
  const path = await backend.realPath(context.resolve(args.path));
  const name = projectPath(context.workdir, path);
  const before = (await backend.stat(path)) && (await loadTextFile(await locate(args.path, context), context));
  const text = before ? inStyleOf(before, args.content) : args.content;
  if (before?.text) {
    const seen = workspace.seenFiles.get(path);
    if (!seen) throw new Error(`${name} already exists. Read it before you replace it.`);
    if (seen !== before.hash) throw new Error(`${name} has changed since you read it. Read it again first.`);
    if (before.legacy && !isAscii(text)) throw legacyEncodingError(name);
    if (text === before.text) return `${name} already has this content.`;
  }
  workspace.seenFiles.set(path, await save(path, before, text, context));
  const lines = text.split('\n').length - (text === '' || text.endsWith('\n') ? 1 : 0);
  const warning = text.includes(MASKED_KEY) ? ` It holds the words "${MASKED_KEY}", not a real key.` : '';
  return `${before ? 'Replaced' : 'Created'} ${name} (${plural(lines, 'line')}).${warning}`;
}

/** Lines that the file already has keep their ending; new ones get its most common ending. */
function inStyleOf({ text }: TextFile, content: string): string {
  const unmarked = content.replace(/^\ufeff/, '');
  if (!text.includes('\n')) return unmarked;
  if (!text.includes('\r\n')) return withLineFeeds(unmarked);
  const endings = new Map<string, string[]>();
  let crlfLead = 0;
  for (const line of text.split('\n').slice(0, -1).reverse()) {
    const crlf = line.endsWith('\r');
    const bare = crlf ? line.slice(0, -1) : line;
    crlfLead += crlf ? 1 : -1;
    if (!endings.has(bare)) endings.set(bare, []);
    endings.get(bare)?.push(crlf ? '\r\n' : '\n');
  }
  const usual = crlfLead >= 0 ? '\r\n' : '\n';
  const lines = withLineFeeds(unmarked).split('\n');
  const last = lines.pop();
  return lines.map((line) => line + (endings.get(line)?.pop() ?? usual)).join('') + last;
}
