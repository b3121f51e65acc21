import type { View } from '../../render/terminal/canvas.ts';
import { style } from '../../render/theme.ts';
import { graphemes, textWidth, truncate } from '../../render/width.ts';
import { lineEnd, lineStart } from './text-positions.ts';

const PLACEHOLDER = 'ask anything, or /command';
const MARGIN = 2;

/** One row of the input: the part of the draft from `start` to `end`. */
interface Row {
  start: number;
  end: number;
}

const shown = (text: string): string => text.replaceAll('\t', '    ');
const cells = (text: string): number => textWidth(shown(text));

/** Breaks after spaces and drops none, so that every offset has its place on a row. */
function wrapLine(text: string, { start, end }: Row, width: number): Row[] {
  // One column stays free for the caret at the end of a row.
  const room = Math.max(1, width - MARGIN - 1);
  const line = text.slice(start, end);
  if (cells(line) <= room) return [{ start, end }];
  const rows: Row[] = [];
  let [rowStart, wordStart, at, used] = [start, start, start, 0];
  for (const symbol of graphemes(line)) {
    const size = cells(symbol);
    while (used + size > room && at > rowStart) {
      const cut = wordStart > rowStart ? wordStart : at;
      rows.push({ start: rowStart, end: cut });
      rowStart = cut;
      used = cells(text.slice(cut, at));
    }
    at += symbol.length;
    used += size;
    if (symbol === ' ') wordStart = at;
  }
  return [...rows, { start: rowStart, end }];
}

/** The rows of the caret's line and of `reach` lines on either side, and which of them holds the caret. */
function rowsAround(text: string, caret: number, width: number, reach: number): { rows: Row[]; current: number } {
  let start = lineStart(text, caret);
  for (let count = 0; count < reach && start > 0; count++) start = lineStart(text, start - 1);
  const rows: Row[] = [];
  for (let after = 0; start <= text.length && after <= reach; ) {
    const end = lineEnd(text, start);
    for (const row of wrapLine(text, { start, end }, width)) rows.push(row);
    if (end >= caret) after++;
    start = end + 1;
  }
  return { rows, current: rows.findLastIndex((row) => row.start <= caret) };
}

/** The offset one row up or down, in the same column; undefined at the draft's edge. */
export function offsetInNextRow(text: string, caret: number, width: number, direction: 1 | -1): number | undefined {
  const { rows, current } = rowsAround(text, caret, width, 1);
  const target = rows[current + direction];
  if (!target) return undefined;
  const symbols = graphemes(text.slice(target.start, target.end));
  // The end of a wrapped row is the start of the next one.
  if (rows[current + direction + 1]?.start === target.end) symbols.pop();
  let columns = cells(text.slice(rows[current]?.start, caret));
  let offset = target.start;
  for (const symbol of symbols) {
    columns -= cells(symbol);
    if (columns < 0) break;
    offset += symbol.length;
  }
  return offset;
}

/** `scroll.top`, the offset of the first row on show, moves only as far as the caret needs. */
export function draftView(
  text: string,
  caret: number,
  width: number,
  maxRows: number,
  scroll: { top: number },
): Required<View> {
  const { rows, current } = rowsAround(text, caret, width, maxRows);
  const wanted = rows.findLastIndex((row) => row.start <= scroll.top);
  const first = Math.max(0, current - maxRows + 1, Math.min(wanted, current, rows.length - maxRows));
  const visible = rows.slice(first, first + maxRows);
  scroll.top = visible[0]?.start ?? 0;
  const drawn = visible.map(({ start, end }, index) => {
    const hidesMore = (index === 0 && start > 0) || (index === visible.length - 1 && end < text.length);
    const margin = start === 0 ? style.accent('>') : hidesMore ? style.dim('⋮') : ' ';
    return truncate(`${margin} ${text ? shown(text.slice(start, end)) : style.dim(PLACEHOLDER)}`, width);
  });
  const column = Math.min(width - 1, MARGIN + cells(text.slice(rows[current]?.start, caret)));
  return { rows: drawn, caret: { row: current - first, column } };
}
