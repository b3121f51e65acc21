import { textWidth } from '../width.ts';

/** Characters that stand alone and have the same width in every terminal, and colours between them. */
const CERTAIN_CHARACTERS =
  '\\x20-\\x7e\\xa0-\\xac\\xae-\\u02ff\\u0391-\\u0482\\u2010-\\u2027\\u2030-\\u205e\\u2190-\\u22ff\\u2500-\\u25fc' +
  '\\u3000-\\u3029\\u3041-\\u3096\\u30a0-\\u30ff\\u4e00-\\u9fff\\uac00-\\ud7a3\\uff01-\\uff60';
const CERTAIN_PREFIX = new RegExp(`^(?:[${CERTAIN_CHARACTERS}]|\\x1b\\[[\\d;]*m)*`);
const CERTAIN_START = new RegExp(`^(?:\\x1b\\[[\\d;]*m)*(?:[${CERTAIN_CHARACTERS}]|$)`);
const STYLE = /\x1b\[[\d;]*m/g;

/** The sequence that ends the style which `code` starts or ends. */
function closerOf(code: number): number {
  if (code >= 30 && code <= 39) return 39;
  if (code >= 90 && code <= 97) return 39;
  if (code >= 40 && code <= 107) return 49;
  return code === 1 ? 22 : code < 10 ? code + 20 : code;
}

function stylesOpenAfter(text: string): string {
  if (!text.includes('\x1b')) return '';
  const open = new Map<number, string>();
  for (const sequence of text.match(STYLE) ?? []) {
    const code = Number.parseInt(sequence.slice(2), 10) || 0;
    const closer = closerOf(code);
    if (code === 0) open.clear();
    else if (code === closer) open.delete(closer);
    else open.set(closer, (open.get(closer) ?? '') + sequence);
  }
  return [...open.values()].join('');
}

/** What to write, and from which column, to turn the row `before` into `after`. */
export function patchRow(before: string, after: string): { column: number; text: string } {
  let same = 0;
  while (same < before.length && before.charCodeAt(same) === after.charCodeAt(same)) same++;
  const kept = CERTAIN_PREFIX.exec(after.slice(0, same))?.[0] ?? '';
  // What follows may be a mark that joins the last kept character.
  const splitsCleanly = CERTAIN_START.test(after.slice(kept.length)) && CERTAIN_START.test(before.slice(kept.length));
  if (!kept || !splitsCleanly) return { column: 0, text: after };
  return { column: textWidth(kept), text: stylesOpenAfter(kept) + after.slice(kept.length) };
}

/** True when terminals may disagree with `textWidth` about where `text` leaves the cursor. */
export function hasUncertainWidth(text: string): boolean {
  return CERTAIN_PREFIX.exec(text)?.[0].length !== text.length;
}
