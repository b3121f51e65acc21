import { Canvas, type Size, type View } from './canvas.ts';

/** Moving rows pays off only when it saves painting a few. */
const MIN_ROWS_SAVED = 3;

/** How many non-blank rows of `after` are on the screen already, `shift` rows further down. */
function matches(before: string[], after: string[], area: number, shift: number): number {
  let count = 0;
  for (let row = Math.max(0, -shift); row < Math.min(area, area - shift); row++) {
    if (after[row] && after[row] === before[row + shift]) count++;
  }
  return count;
}

/** The alternate screen. Only changed rows are painted, and rows that scrolled are moved. */
export class FullScreen {
  private canvas: Canvas | undefined;

  /** `view` has one row for each of the screen's; the first `scrollingRows` of them tend to move together. */
  draw(view: View, { width, height }: Size, scrollingRows: number): string {
    let start = '';
    if (!this.canvas) {
      start = '\x1b[?25h\x1b[H\x1b[J';
      this.canvas = new Canvas();
      this.canvas.rows = new Array<string>(height).fill('');
    }
    this.scroll(this.canvas, view.rows, scrollingRows);
    this.canvas.paint(view.rows, width);
    return start + this.canvas.finish(view.caret);
  }

  echo(character: string, { width }: Size): string {
    return this.canvas?.echo(character, width) ?? '';
  }

  /** Forgets what the screen shows, so that the next `draw` paints all of it. */
  reset(): void {
    this.canvas = undefined;
  }

  private scroll(canvas: Canvas, rows: string[], area: number): void {
    let best = { shift: 0, count: matches(canvas.rows, rows, area, 0) + MIN_ROWS_SAVED - 1 };
    const filled = rows.slice(0, area).filter(Boolean).length;
    for (let distance = 1; Math.min(filled, area - distance) > best.count; distance++) {
      for (const shift of [distance, -distance]) {
        const count = matches(canvas.rows, rows, area, shift);
        if (count > best.count) best = { shift, count };
      }
    }
    const distance = Math.abs(best.shift);
    if (distance === 0) return;
    canvas.remove(best.shift > 0 ? 0 : area - distance, distance);
    canvas.insert(best.shift > 0 ? area - distance : 0, distance);
  }
}
