import { glyphAt } from '../glyph.ts';
import { style } from '../theme.ts';
import { textWidth, truncate } from '../width.ts';
import { wrap } from '../wrap.ts';

export type Alignment = 'left' | 'center' | 'right';

export interface Cell {
  text: string;
  /** Of its widest line. */
  width: number;
}

export interface Row {
  cells: Cell[];
  /** The lines it was last drawn as, and for which column widths: a streaming table shows it frame after frame. */
  drawn: { columns: string; lines: string[] } | undefined;
}

/** A column squeezed below this is harder to read than the stacked form. */
const NARROWEST_COLUMN = 8;
/** A stacked label is repeated for every row. */
const LONGEST_LABEL = 200;
const MAY_BE_EMOJI = /[\u231a-\u23ff\u25fd-\u2bff\ud83c-\ud83e]|\ufe0f|\u20e3/;

/** Draws a grid, or each value under its label when no grid fits. `natural` is each column's widest cell. */
export function layOutTable(
  head: Row,
  body: Row[],
  natural: number[],
  alignments: Alignment[],
  room: number,
): string[] {
  const widths = fitColumns(natural, room - 3 * natural.length - 1);
  if (!widths) return stack(head.cells, body, room);
  const rule = (left: string, middle: string, right: string): string =>
    style.dim(left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right);
  const divider = rule('├', '┼', '┤');
  // Once cells wrap, only a rule tells where a row ends.
  const ruled = widths.some((width, column) => width !== natural[column]);
  const rows = [rule('┌', '┬', '┐')];
  const columns = widths.join();
  for (const [index, row] of [head, ...body].entries()) {
    if (index === 1 || (index > 1 && ruled)) rows.push(divider);
    if (row.drawn?.columns !== columns) row.drawn = { columns, lines: drawRow(row.cells, widths, alignments) };
    rows.push(...row.drawn.lines);
  }
  rows.push(rule('└', '┴', '┘'));
  return rows;
}

/** Narrow columns keep their width, and the wide ones share what is left. */
function fitColumns(natural: number[], room: number): number[] | undefined {
  const widths = [...natural];
  const narrowFirst = [...natural.entries()].sort((a, b) => a[1] - b[1]);
  let left = room;
  for (const [done, [column, wanted]] of narrowFirst.entries()) {
    const width = Math.min(wanted, Math.floor(left / (natural.length - done)));
    if (width < Math.min(wanted, NARROWEST_COLUMN)) return undefined;
    widths[column] = width;
    left -= width;
  }
  return widths;
}

const BAR = style.dim('│');

function drawRow(cells: Cell[], widths: number[], alignments: Alignment[]): string[] {
  const drawn = cells.map((cell, column) => drawCell(cell, widths[column] as number, alignments[column] as Alignment));
  const height = Math.max(...drawn.map((cellLines) => cellLines.length));
  return Array.from({ length: height }, (_, line) => {
    let start = 2;
    const parts = widths.map((width, column) => {
      const text = drawn[column]?.[line] ?? ' '.repeat(width);
      const pinned = MAY_BE_EMOJI.test(text) ? pinEmoji(text, start) : text;
      start += width + 3;
      return ` ${pinned} `;
    });
    return ['', ...parts, ''].join(BAR);
  });
}

function drawCell({ text, width: used }: Cell, width: number, alignment: Alignment): string[] {
  if (used <= width && !text.includes('\n')) return [align(text, width - used, alignment)];
  return wrap(text, width).map((line) => align(line, width - textWidth(line), alignment));
}

function align(text: string, spare: number, alignment: Alignment): string {
  const before = alignment === 'left' ? 0 : alignment === 'right' ? spare : spare >> 1;
  return ' '.repeat(before) + text + ' '.repeat(spare - before);
}

/** Terminals disagree on how wide an emoji is, so its two cells are blanked first, and the next column is named. */
function pinEmoji(text: string, start: number): string {
  let pinned = '';
  for (let index = 0, column = start; index < text.length; ) {
    const { length, width } = glyphAt(text, index);
    const symbol = text.slice(index, index + length);
    index += length;
    column += width;
    pinned += width === 2 && MAY_BE_EMOJI.test(symbol) ? `\x1b[2X${symbol}\x1b[${column + 1}G` : symbol;
  }
  return pinned;
}

function stack(head: Cell[], body: Row[], room: number): string[] {
  if (body.length === 0) return head.flatMap(({ text }) => wrap(text, room));
  const labels = head.map(({ text }) => wrap(truncate(text, LONGEST_LABEL), room));
  const inset = room >= NARROWEST_COLUMN ? '  ' : '';
  const divider = style.dim('─'.repeat(Math.min(room, 40)));
  const rows: string[] = [];
  for (const { cells } of body) {
    if (rows.length > 0) rows.push(divider);
    for (const [column, { text }] of cells.entries()) {
      if (head[column]?.text) rows.push(...(labels[column] as string[]));
      if (text) for (const row of wrap(text, room - inset.length)) rows.push(inset + row);
    }
  }
  return rows;
}
