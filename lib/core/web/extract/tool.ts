import { SnowpeaError } from '../../../protocol/errors.ts';
import { clip, contentBudget, head, tail } from '../../tools/bounds.ts';
import type { ToolContext } from '../../tools/tool.ts';
import type { Workspace } from '../../tools/workspace.ts';
import { refuseKeys } from '../outgoing.ts';
import { fetchPage, type Page } from './fetch-page.ts';
import { publicUrl } from './public-url.ts';

const SHOWN_URL_CHARS = 250;

/** The page that each session is partway through, so that its parts fit together and cost one download. */
const unfinished = new WeakMap<Workspace, { asked: string; page: Page }>();

export async function webExtract(
  { url: typed, offset = 0 }: { url: string; offset?: number },
  context: ToolContext,
): Promise<string> {
  const { workspace, mask, maxOutputChars } = context;
  refuseKeys('URL', typed, mask);
  const url = publicUrl(typed);
  const kept = unfinished.get(workspace);
  const page = offset > 0 && kept?.asked === url.href ? kept.page : await fetchPage(url, context);
  const text = mask(page.text);
  const source = `[${clip(page.url.href, SHOWN_URL_CHARS)}]`;
  if (!text.trim()) return `${source}\nThe page has no text. It may need JavaScript, which is not run.`;
  if (offset >= text.length) {
    throw new SnowpeaError('invalid_params', `The page has ${text.length} characters. Give a smaller offset.`);
  }
  const rest = tail(text, text.length - offset);
  const part = firstPart(rest, contentBudget(maxOutputChars));
  if (part === rest) {
    unfinished.delete(workspace);
    return `${source}\n${part}`;
  }
  unfinished.set(workspace, { asked: url.href, page });
  const end = text.length - rest.length + part.length;
  return `${source}\n${part}\n[characters ${offset}–${end} of ${text.length}; continue with offset=${end}]`;
}

/** Ends at a line's end, unless that would waste most of the room. */
function firstPart(text: string, room: number): string {
  if (text.length <= room) return text;
  const part = head(text, room);
  const lineEnd = part.lastIndexOf('\n') + 1;
  return lineEnd > room / 2 ? part.slice(0, lineEnd) : part;
}
