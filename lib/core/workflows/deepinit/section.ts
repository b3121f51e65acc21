// The part of an AGENTS.md that /deepinit owns. Its checksum tells whether someone has written inside it since.
import { createHash } from 'node:crypto';

const ADVICE = '/deepinit rewrites this section. Add your own text outside it.';
const OPENING = /<!-- deepinit ([0-9a-f]{8}):([^\n]*?)-->/;
const CLOSING = '<!-- /deepinit -->';

export interface Parts {
  before: string;
  /** Undefined when the file has no section yet. */
  section?: string;
  after: string;
}

/** Blind to changes of line ending and spacing, which git and formatters make. */
const checksum = (body: string): string =>
  createHash('sha256').update(body.replace(/\s+/g, '')).digest('hex').slice(0, 8);

/** Undefined when the section is no longer as it was written. */
export function splitAtSection(text: string): Parts | undefined {
  const opening = OPENING.exec(text);
  if (!opening) return { before: text, after: '' };
  const start = opening.index + opening[0].length;
  const end = text.indexOf(CLOSING, start);
  const section = text.slice(start, end);
  if (end < 0 || checksum(section) !== opening[1] || opening[2]?.trim() !== ADVICE) return undefined;
  return { before: text.slice(0, opening.index), section, after: text.slice(end + CLOSING.length) };
}

/** The file with `notes` as its section, in the file's own line endings. */
export function withSection({ before, section, after }: Parts, notes: string): string {
  const ending = /\r?\n/.exec(before + (section ?? '') + after)?.[0] ?? '\n';
  const body = notes.replace(/<!--(?= \/?deepinit)/g, '&lt;!--');
  const opening = `<!-- deepinit ${checksum(body)}: ${ADVICE} -->`;
  const block = `${opening}\n\n${body}\n\n${CLOSING}`.replace(/\r?\n/g, ending);
  if (section !== undefined) return before + block + after;
  const gap = before.trim() ? ending.repeat(before.endsWith('\n') ? 1 : 2) : '';
  return before + gap + block + ending;
}
