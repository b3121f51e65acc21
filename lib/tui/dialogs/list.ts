import { style } from '../../render/theme.ts';
import { padEnd, textWidth, truncate } from '../../render/width.ts';
import { wrap } from '../../render/wrap.ts';

/** Its texts must be safe to draw. */
export interface Item<Value> {
  label: string;
  value: Value;
  /** Dimmed, in a column beside the labels. */
  detail?: string;
  /** Dimmed, on rows of their own below the label. Where room is short, only the last shows. */
  notes?: string[];
  /** The letter that picks it at once. */
  hotkey?: string;
}

const LABEL_COLUMN = 28;
const HOTKEY_MARGINS = '❯     (y)'.length;

function fitNotes(notes: string[], width: number, maxRows: number): string[] {
  const all = notes.flatMap((note) => wrap(note, width));
  if (all.length <= maxRows) return all;
  const last = wrap(notes.at(-1) ?? '', width);
  const cut = last.length > maxRows;
  return last.slice(0, maxRows).map((row, index) => (cut && index === maxRows - 1 ? `${row}…` : row));
}

/** The rows and the selection behind every picker, menu and completion. */
export class List<Value> {
  private readonly items: Item<Value>[];
  private index: number;
  private top = 0;

  constructor(items: Item<Value>[], index = 0) {
    this.items = items;
    this.index = Math.max(0, index);
  }

  get selected(): Value | undefined {
    return this.items[this.index]?.value;
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  /** By default a single step wraps around, and a longer one stops at the end. */
  move(distance: number, wraps = Math.abs(distance) === 1): void {
    const count = Math.max(1, this.items.length);
    const target = this.index + distance;
    this.index = wraps ? (target + count) % count : Math.max(0, Math.min(count - 1, target));
  }

  rows(width: number, maxRows: number): string[] {
    if (maxRows <= 0) return [];
    const { items, index } = this;
    const scrolls = items.length > maxRows && maxRows > 2;
    const count = scrolls ? maxRows - 1 : maxRows;
    this.top = Math.max(0, index - count + 1, Math.min(this.top, index, items.length - count));
    const visible = items.slice(this.top, this.top + count);
    const column = Math.min(
      LABEL_COLUMN,
      Math.max(...visible.map((item) => (item.detail ? textWidth(item.label) : 0))),
    );
    let spare = count - visible.length;
    const rows = visible.flatMap(({ label, detail, hotkey, notes = [] }, offset) => {
      const text = detail ? padEnd(label, column) : truncate(label, hotkey ? width - HOTKEY_MARGINS : width);
      const lead = this.top + offset === index ? style.accent(`❯  ${text}`) : `   ${text}`;
      const aside = detail ?? (hotkey && `(${hotkey})`);
      const noteRows = fitNotes(notes, width - 5, spare);
      spare -= noteRows.length;
      return [aside ? `${lead}   ${style.dim(aside)}` : lead, ...noteRows.map((row) => `     ${style.dim(row)}`)];
    });
    if (scrolls) rows.push(style.dim(`   ${index + 1}/${items.length}`));
    return rows.map((row) => truncate(row, width));
  }
}
