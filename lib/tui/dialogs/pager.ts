import { style } from '../../render/theme.ts';
import type { Detail } from '../transcript/blocks.ts';
import { between } from '../views/format.ts';
import { memo } from '../views/memo.ts';
import { box, boxInterior, Scroller } from './box.ts';
import type { DialogFactory } from './dialogs.ts';

const WHEEL_ROWS = 3;

/** Scrollable pages to read, starting at the last. */
export function pager(pages: Detail[]): DialogFactory<never> {
  const scroller = new Scroller();
  const body = memo((page: Detail | undefined, width: number) => page?.body(width) ?? []);
  let index = pages.length - 1;

  const scroll = (rows: number): void => {
    scroller.top = Math.max(0, scroller.top + rows);
  };
  const turn = (distance: number): void => {
    index = Math.max(0, Math.min(pages.length - 1, index + distance));
    scroller.top = 0;
  };

  return (done) => {
    const actions: Record<string, () => void> = {
      up: () => scroll(-1),
      down: () => scroll(1),
      wheelup: () => scroll(-WHEEL_ROWS),
      wheeldown: () => scroll(WHEEL_ROWS),
      pageup: () => scroll(-scroller.page),
      pagedown: () => scroll(scroller.page),
      ' ': () => scroll(scroller.page),
      home: () => scroll(-scroller.top),
      end: () => scroll(Number.MAX_SAFE_INTEGER),
      left: () => turn(-1),
      right: () => turn(1),
      ...Object.fromEntries(['escape', 'enter', 'f1', 'q', 'ctrl+o'].map((name) => [name, () => done()])),
    };
    return {
      press: ({ name, text }) => actions[name === 'text' ? text : name]?.(),
      view(width, height) {
        const inner = boxInterior(width, height);
        const page = pages[index];
        const several = pages.length > 1;
        const rows = [
          between(
            '',
            style.bold(page?.title ?? ''),
            several ? style.dim(` · ${index + 1}/${pages.length}`) : '',
            inner.width,
          ),
          ...scroller.window(body(page, inner.width), inner.height - 2),
          style.dim(`↑↓ PgUp/PgDn scroll · ${several ? '←→ older/newer · ' : ''}Esc close`),
        ];
        return { rows: box(rows, width, height, style.dim, width) };
      },
    };
  };
}
