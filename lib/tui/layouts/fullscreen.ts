import { shifted } from '../../render/terminal/canvas.ts';
import { FullScreen } from '../../render/terminal/full-screen.ts';
import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';
import { hardWrap } from '../../render/wrap.ts';
import type { UiState } from '../state.ts';
import { bottomView } from '../views/bottom.ts';
import { plural } from '../views/format.ts';
import type { Layout } from './layout.ts';

/** How far back the transcript scrolls. */
const KEPT_ROWS = 20_000;

/** The bottom is pinned, and the transcript scrolls above it on the alternate screen. */
export function fullscreenLayout(state: UiState): Layout {
  const { transcript } = state;
  const screen = new FullScreen();
  let rows: string[] = [];
  let rowsWidth = 0;
  /** The first row on show; undefined while the view follows the end. */
  let top: number | undefined;
  let lastTop = 0;
  transcript.keepForRewind(KEPT_ROWS);

  function collect(width: number): void {
    const before = width === rowsWidth ? 0 : rows.length;
    if (width !== rowsWidth) {
      transcript.rewind();
      rows = [];
      rowsWidth = width;
    }
    for (const line of transcript.takeFinished(width)) for (const row of hardWrap(line, width)) rows.push(row);
    if (top && before > 0) top = Math.floor((top * rows.length) / before);
    // In batches, so that a frame does not pay for moving every row.
    if (rows.length < KEPT_ROWS * 1.1) return;
    const dropped = rows.splice(0, rows.length - KEPT_ROWS).length;
    if (top) top = Math.max(0, top - dropped);
  }

  function viewport(width: number, height: number): string[] {
    const tail = transcript.unfinished(width, height);
    lastTop = Math.max(0, rows.length + tail.length - height);
    if (top !== undefined && top >= lastTop) top = undefined;
    const first = top ?? lastTop;
    const shown = rows.slice(first, first + height).concat(tail);
    while (shown.length < height) shown.push('');
    shown.length = height;
    if (top !== undefined && height > 1) {
      shown[height - 1] = style.dim(truncate(`↓ ${plural(lastTop - top + 1, 'more line')} (PgDn)`, width));
    }
    return shown;
  }

  return {
    draw(size, now) {
      collect(size.width);
      const { rows: bottom, caret } = bottomView(state, size.width, size.height, now);
      const area = size.height - bottom.length;
      const view = { rows: viewport(size.width, area).concat(bottom), caret: shifted(caret, area) };
      return screen.draw(view, size, area);
    },
    echo: (character, size) => screen.echo(character, size),
    resized: () => screen.reset(),
    leave() {
      screen.reset();
      return '';
    },
    scroll(distance) {
      top = Math.max(0, (top ?? lastTop) + distance);
    },
  };
}
