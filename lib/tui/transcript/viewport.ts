import { plural } from '../../protocol/plural.ts';
import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';
import { hardWrap } from '../../render/wrap.ts';
import type { Transcript } from './transcript.ts';

/** How far back the transcript scrolls. */
const KEPT_ROWS = 20_000;

/** A scrolling window onto a transcript, for where the terminal's own scrollback cannot serve. */
export class Viewport {
  private readonly transcript: Transcript;
  private finished: string[] = [];
  private width = 0;
  /** The first row on show; undefined while the view follows the end. */
  private top: number | undefined;
  private lastTop = 0;

  constructor(transcript: Transcript) {
    this.transcript = transcript;
    transcript.keepForRewind(KEPT_ROWS);
  }

  /** Towards the end by `distance` rows. */
  scroll(distance: number): void {
    this.top = Math.max(0, (this.top ?? this.lastTop) + distance);
  }

  /** At most `height` rows. */
  rows(width: number, height: number): string[] {
    this.collect(width);
    const tail = this.transcript.unfinished(width, height);
    this.lastTop = Math.max(0, this.finished.length + tail.length - height);
    if (this.top !== undefined && this.top >= this.lastTop) this.top = undefined;
    const { top, lastTop } = this;
    const first = top ?? lastTop;
    const shown = this.finished
      .slice(first, first + height)
      .concat(tail)
      .slice(0, height);
    if (top !== undefined && height > 1) {
      shown[height - 1] = style.dim(truncate(`↓ ${plural(lastTop - top + 1, 'more line')} (PgDn)`, width));
    }
    return shown;
  }

  private collect(width: number): void {
    const before = width === this.width ? 0 : this.finished.length;
    if (width !== this.width) {
      this.transcript.rewind();
      this.finished = [];
      this.width = width;
    }
    const rows = this.finished;
    for (const line of this.transcript.takeFinished(width)) for (const row of hardWrap(line, width)) rows.push(row);
    if (this.top && before > 0) this.top = Math.floor((this.top * rows.length) / before);
    // In batches, so that a frame does not pay for moving every row.
    if (rows.length < KEPT_ROWS * 1.1) return;
    const dropped = rows.splice(0, rows.length - KEPT_ROWS).length;
    if (this.top) this.top = Math.max(0, this.top - dropped);
  }
}
