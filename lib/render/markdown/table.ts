import { style } from '../theme.ts';
import { textWidth } from '../width.ts';
import { renderInline } from './inline.ts';
import type { Margin } from './margin.ts';
import { type Alignment, type Cell, layOutTable, type Row } from './table-layout.ts';

/** Rows link backwards, so a preview can add one and read the last few without touching the rest. */
interface BodyRow extends Row {
  previous: BodyRow | undefined;
}

/** A table is held until it ends, because any row may widen a column. */
export class Table {
  private constructor(
    private readonly head: Row,
    private readonly alignments: Alignment[],
    private widths: number[],
    private last?: BodyRow,
  ) {}

  /** A table, if `delimiters` is the row of dashes that belongs under `head`. */
  static open(head: string, delimiters: string): Table | undefined {
    if (!/^[ |:-]+$/.test(delimiters) || !delimiters.includes('|') || !head.includes('|')) return undefined;
    const marks = splitCells(delimiters, Number.POSITIVE_INFINITY);
    const labels = splitCells(head, marks.length);
    if (labels.length !== marks.length || !marks.every((mark) => /^:?-+:?$/.test(mark))) return undefined;
    const cells = labels.map((label) => measure(style.bold(renderInline(label, true))));
    const alignments = marks.map((mark) => (!mark.endsWith(':') ? 'left' : mark.startsWith(':') ? 'center' : 'right'));
    const widths = cells.map(({ width }) => Math.max(1, width));
    return new Table({ cells, drawn: undefined }, alignments, widths);
  }

  fork(): Table {
    return new Table(this.head, this.alignments, [...this.widths], this.last);
  }

  addRow(text: string): void {
    const cells = splitCells(text, this.widths.length).map((source) => measure(renderInline(source, true)));
    for (const [column, { width }] of cells.entries()) this.widths[column] = Math.max(this.widths[column] ?? 0, width);
    this.last = { cells, drawn: undefined, previous: this.last };
  }

  close(margin: Margin): void {
    const wanted = margin.previewRows ?? Number.POSITIVE_INFINITY;
    const body: Row[] = [];
    for (let row = this.last; row && body.length <= wanted; row = row.previous) body.push(row);
    margin.add(layOutTable(this.head, body.reverse(), this.widths, this.alignments, margin.room));
  }
}

function measure(text: string): Cell {
  return { text, width: text.includes('\n') ? Math.max(...text.split('\n').map(textWidth)) : textWidth(text) };
}

/** Never more than `columns` cells, and never less text: models forget to escape the pipes in `a | b`. */
function splitCells(row: string, columns: number): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, '');
  let cells = inner.split(/(?<!\\)\|/);
  if (cells.length > columns) {
    cells = inner.replace(/`[^`]+`/g, (code) => code.replace(/\\?\|/g, '\\|')).split(/(?<!\\)\|/);
    if (cells.length > columns) cells.push(cells.splice(columns - 1).join('|'));
  }
  return cells.map((cell) => cell.trim().replaceAll('\\|', '|'));
}
