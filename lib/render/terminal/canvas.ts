import { textWidth } from '../width.ts';
import { hasUncertainWidth, patchRow } from './row-patch.ts';

export interface Position {
  row: number;
  column: number;
}

/** Rows no wider than the screen, each closing its own styles. Without a caret the cursor is hidden. */
export interface View {
  rows: string[];
  caret?: Position;
}

export interface Size {
  width: number;
  height: number;
}

/** Where `caret` is once `rows` more rows stand above it. */
export const shifted = (caret: Position | undefined, rows: number): Position | undefined =>
  caret && { row: caret.row + rows, column: caret.column };

const UNKNOWN_COLUMN = -1;
const csi = (count: number, final: string): string => `\x1b[${count === 1 ? '' : count}${final}`;

/** Knows what some consecutive rows of the terminal show, and collects the bytes that change them. */
export class Canvas {
  rows = [''];
  cursor: Position = { row: 0, column: UNKNOWN_COLUMN };
  private output = '';
  private changes = 0;
  private cursorVisible = true;

  /** Adds blank rows at the bottom with line feeds, the one way of scrolling that every terminal keeps in its history. */
  grow(count: number): void {
    this.moveTo(this.rows.length - 1, 0);
    this.change('\n'.repeat(count));
    this.cursor.row += count;
    for (let added = 0; added < count; added++) this.rows.push('');
  }

  /** Pushes the rows from `at` on down; the last `count` rows must be blank. */
  insert(at: number, count: number): void {
    this.moveTo(at, 0);
    this.change(csi(count, 'L'));
    this.rows.splice(at, 0, ...new Array<string>(count).fill(''));
    this.rows.length -= count;
  }

  /** Pulls the rows below up, leaving blank ones at the bottom. */
  remove(at: number, count: number): void {
    this.moveTo(at, 0);
    this.change(csi(count, 'M'));
    this.rows.splice(at, count);
    this.rows.push(...new Array<string>(count).fill(''));
  }

  /** Erases everything from row `at` down, and leaves the cursor there. */
  eraseFrom(at: number): void {
    this.moveTo(at, 0);
    // From the second column, because tmux copies the screen to its history when it is erased from the corner.
    this.change('\x1b[K\x1b[C\x1b[J\r');
    this.rows = [...this.rows.slice(0, at), ''];
  }

  /** After `eraseFrom`: prints lines of any length, and starts again below them. */
  print(lines: string[]): void {
    if (lines.length > 0) this.change(`${lines.join('\r\n')}\r\n`);
    this.rows = [''];
    this.cursor = { row: 0, column: 0 };
  }

  /** Gives the top `count` rows up: they are never touched again. */
  release(count: number): void {
    this.rows.splice(0, count);
    this.cursor.row -= count;
  }

  paint(rows: string[], width: number): void {
    for (let row = 0; row < rows.length; row++) {
      const before = this.rows[row] ?? '';
      const after = rows[row] ?? '';
      if (before === after) continue;
      const { column, text } = patchRow(before, after);
      const end = textWidth(after);
      const uncertain = hasUncertainWidth(text);
      this.moveTo(row, column);
      // Erasing comes first: in the last column it would take the character just written with it.
      const covers = !uncertain && end >= textWidth(before) && !hasUncertainWidth(before);
      this.change(covers || !before ? text : `\x1b[K${text}`);
      this.cursor.column = uncertain || end >= width ? UNKNOWN_COLUMN : end;
      this.rows[row] = after;
    }
  }

  /** Appends a character to the cursor's row ahead of the next frame, which corrects a wrong guess. */
  echo(character: string, width: number): string {
    const { row, column } = this.cursor;
    const before = this.rows[row] ?? '';
    if (!this.cursorVisible || column + 2 >= width || hasUncertainWidth(character) || column !== textWidth(before))
      return '';
    this.rows[row] = before + character;
    this.cursor.column += textWidth(character);
    return character;
  }

  /** Places the cursor and returns the frame's bytes. */
  finish(caret: Position | undefined): string {
    if (caret) this.moveTo(caret.row, caret.column);
    else this.moveTo(0, 0);
    if (this.cursorVisible !== Boolean(caret)) this.output += caret ? '\x1b[?25h' : '\x1b[?25l';
    this.cursorVisible = Boolean(caret);
    // A change within one row cannot tear, so a keystroke goes without the synchronized-update brackets.
    const frame = this.changes > 1 ? `\x1b[?2026h${this.output}\x1b[?2026l` : this.output;
    this.output = '';
    this.changes = 0;
    return frame;
  }

  private change(bytes: string): void {
    this.output += bytes;
    this.changes++;
  }

  private moveTo(row: number, column: number): void {
    const down = row - this.cursor.row;
    if (column !== this.cursor.column) this.output += column === 0 ? '\r' : csi(column + 1, 'G');
    if (down !== 0) this.output += csi(Math.abs(down), down > 0 ? 'B' : 'A');
    this.cursor = { row, column };
  }
}
