import { asciiRunEnd, COLUMN_MOVES, ESCAPE, glyphAt, isPlainAscii } from './glyph.ts';
import { Pen } from './pen.ts';

const NEWLINE = 0x0a;
const SPACE = 0x20;
const NEVER_STARTS_ROW = '、。，．：；！？）］｝」』】〕〉》〗”’…ー々ゃゅょっャュョッ.,:;!?)]}';
const NEVER_ENDS_ROW = '（［｛「『【〔〈《〖“‘([{';

/** Where a row ends, and where the next one starts. */
interface Break {
  end: number;
  next: number;
  /** What lies between is one symbol, wider than a whole row. */
  tooWide?: true;
}

/** Wraps at spaces, between Chinese and Japanese characters, at `\n`, and inside words that no row can hold. */
export function wrap(line: string, width: number): string[] {
  return cutIntoRows(line, width, true);
}

/** Cuts exactly where a terminal would, keeping every space. */
export function hardWrap(line: string, width: number): string[] {
  return cutIntoRows(line, width, false);
}

function cutIntoRows(line: string, columns: number, byWord: boolean): string[] {
  const width = Math.max(1, columns);
  if (line.length <= width && isPlainAscii(line)) return [line];
  const pen = line.includes('\x1b') ? new Pen() : undefined;
  const rows: string[] = [];
  for (let start = 0; ; ) {
    const { end, next, tooWide } = findBreak(line, start, width, byWord);
    if (start === 0 && end === line.length) return [line];
    let row = tooWide ? `${line.slice(start, end)}…` : line.slice(start, end);
    if (pen) {
      const opening = pen.open();
      pen.read(row);
      row = opening + row.replace(COLUMN_MOVES, '') + pen.close();
      if (next > end + 1) pen.read(line.slice(end, next));
    }
    rows.push(row);
    if (next === line.length && (end === next || line.charCodeAt(next - 1) !== NEWLINE)) return rows;
    start = next;
  }
}

function findBreak(line: string, start: number, width: number, byWord: boolean): Break {
  let used = 0;
  /** The last visible symbol: where it starts and ends, and whether a row may end after it with no space. */
  let lastStart = start;
  let lastEnd = start;
  let lastIdeographic = false;
  let end = start;
  let next = start;
  let runEnd = start;
  for (let index = start; index < line.length; ) {
    const code = line.charCodeAt(index);
    if (code === NEWLINE) return { end: index, next: index + 1 };
    if (index >= runEnd && code >= SPACE && code < 0x7f) {
      // Of the ASCII that surely fits, only the last word can matter.
      runEnd = Math.min(asciiRunEnd(line, index), index + width - used);
      const run = line.slice(index, runEnd);
      const skipped = byWord ? run.slice(0, run.lastIndexOf(' ') + 1).trimEnd().length : run.length;
      if (skipped > 0) {
        used += skipped;
        index = lastEnd = index + skipped;
        lastIdeographic = false;
        continue;
      }
    }
    const { length, width: cells } = glyphAt(line, index);
    if (byWord && code === SPACE && length === 1) {
      if (++used > width) return { end: lastEnd, next: skipGap(line, index) };
      if (lastEnd > start) {
        end = lastEnd;
        next = index + 1;
      }
    } else if (cells > 0) {
      const ideographic = byWord && cells === 2 && !isHangul(code);
      if ((ideographic || lastIdeographic) && next < lastEnd && mayPart(line, lastStart, index)) end = next = lastEnd;
      used += cells;
      if (used > width) {
        if (end > start) return { end, next };
        if (used === cells) return { end: index, next: index + length, tooWide: true };
        return { end: index, next: index };
      }
      lastStart = index;
      lastEnd = index + length;
      lastIdeographic = ideographic;
    } else if (code !== ESCAPE && lastEnd === index) lastEnd += length;
    index += length;
  }
  return { end: line.length, next: line.length };
}

/** Korean has spaces between its words, and reads best wrapped at them. */
function isHangul(code: number): boolean {
  return code >= 0xac00 && code <= 0xd7a3;
}

function mayPart(line: string, before: number, after: number): boolean {
  return !NEVER_ENDS_ROW.includes(line.charAt(before)) && !NEVER_STARTS_ROW.includes(line.charAt(after));
}

/** Passes the spaces and sequences at which a row was broken, and a newline right behind them. */
function skipGap(line: string, from: number): number {
  let index = from;
  while (line.charCodeAt(index) === SPACE || line.charCodeAt(index) === ESCAPE) {
    const { length } = glyphAt(line, index);
    if (length > 1 && line.charCodeAt(index) === SPACE) break;
    index += length;
  }
  return line.charCodeAt(index) === NEWLINE ? index + 1 : index;
}
