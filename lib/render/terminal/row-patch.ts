import { Pen } from '../pen.ts';
import { textWidth } from '../width.ts';

/** Characters that stand alone and have the same width in every terminal, and colours between them. */
const CERTAIN_CHARACTERS =
  '\\x20-\\x7e\\xa0-\\xac\\xae-\\u02ff\\u0391-\\u0482\\u2010-\\u2027\\u2030-\\u205e\\u2190-\\u22ff\\u2500-\\u25fc' +
  '\\u3000-\\u3029\\u3041-\\u3096\\u30a0-\\u30ff\\u4e00-\\u9fff\\uac00-\\ud7a3\\uff01-\\uff60';
const CERTAIN_PREFIX = new RegExp(`^(?:[${CERTAIN_CHARACTERS}]|\\x1b\\[[\\d;]*m)*`);
const CERTAIN_START = new RegExp(`^(?:\\x1b\\[[\\d;]*m)*(?:[${CERTAIN_CHARACTERS}]|$)`);

/** What to write, and from which column, to turn the row `before` into `after`. */
export function patchRow(before: string, after: string): { column: number; text: string } {
  let same = 0;
  while (same < before.length && before.charCodeAt(same) === after.charCodeAt(same)) same++;
  const kept = CERTAIN_PREFIX.exec(after.slice(0, same))?.[0] ?? '';
  // What follows may be a mark that joins the last kept character.
  const splitsCleanly = CERTAIN_START.test(after.slice(kept.length)) && CERTAIN_START.test(before.slice(kept.length));
  if (!kept || !splitsCleanly) return { column: 0, text: after };
  const pen = new Pen();
  pen.read(kept);
  return { column: textWidth(kept), text: pen.open() + after.slice(kept.length) };
}

/** True when terminals may disagree with `textWidth` about where `text` leaves the cursor. */
export function hasUncertainWidth(text: string): boolean {
  return CERTAIN_PREFIX.exec(text)?.[0].length !== text.length;
}
