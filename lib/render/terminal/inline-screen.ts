import { textWidth } from '../width.ts';
import { hardWrap } from '../wrap.ts';
import { Canvas, type Size, type View } from './canvas.ts';

/** What a terminal does to rows that no longer fit when it gets narrower. */
export type Reflow = 'wraps' | 'cuts' | 'wraps-past-cursor';

/** From the terminal's answer to "secondary device attributes". */
export function reflowOf(identity: string): Reflow {
  // xterm.js, as in VS Code, leaves the cursor's own row alone and moves the cursor down for every row it adds.
  if (identity === '0;276;0') return 'wraps-past-cursor';
  return /^41;\d{3};0$/.test(identity) ? 'cuts' : 'wraps';
}

function commonSuffix(before: string[], after: string[]): number {
  const limit = Math.min(before.length, after.length);
  let count = 0;
  while (count < limit && before[before.length - 1 - count] === after[after.length - 1 - count]) count++;
  return count;
}

/** A live region at the end of the terminal's ordinary output. Finished lines pass through it into the scrollback. */
export class InlineScreen {
  private readonly canvas = new Canvas();

  /** `live` must have at least one row, and no more than the screen. */
  draw(finished: string[], live: View, { width, height }: Size): string {
    const { canvas } = this;
    let rows = finished.length > 0 ? finished.concat(live.rows) : live.rows;
    // A line that the terminal wraps by itself copies as one line, so it is printed rather than painted.
    if (rows.length > height || finished.some((line) => textWidth(line) > width)) {
      canvas.eraseFrom(0);
      canvas.print(finished);
      rows = live.rows;
    }
    this.fit(rows);
    canvas.paint(rows, width);
    canvas.release(rows.length - live.rows.length);
    return canvas.finish(live.caret);
  }

  echo(character: string, { width }: Size): string {
    return this.canvas.echo(character, width);
  }

  /** Erases the live region, which the terminal has just re-wrapped; the next `draw` sends the bytes. */
  resize({ width }: Size, reflow: Reflow): void {
    const { rows, cursor } = this.canvas;
    const moved = reflow === 'wraps' ? rows.slice(0, cursor.row) : rows.filter((_, row) => row !== cursor.row);
    let added = reflow === 'wraps' ? Math.floor(Math.max(cursor.column, 0) / width) : 0;
    if (reflow !== 'cuts') for (const row of moved) added += hardWrap(row, width).length - 1;
    this.canvas.cursor = { row: cursor.row + added, column: -1 };
    this.canvas.eraseFrom(0);
  }

  /** Prints the last lines and leaves the cursor below them, for whatever runs next. */
  close(finished: string[]): string {
    this.canvas.eraseFrom(0);
    this.canvas.print(finished);
    return this.canvas.finish({ row: 0, column: 0 });
  }

  /** Makes room, moving the unchanged bottom rows instead of painting them again. */
  private fit(rows: string[]): void {
    const { canvas } = this;
    const growth = rows.length - canvas.rows.length;
    if (growth === 0) return;
    const unchanged = commonSuffix(canvas.rows, rows);
    const at = Math.min(rows.length, canvas.rows.length) - unchanged;
    if (growth > 0) {
      canvas.grow(growth);
      if (unchanged > 0) canvas.insert(at, growth);
    } else {
      canvas.remove(at, -growth);
      canvas.rows.length = rows.length;
    }
  }
}
