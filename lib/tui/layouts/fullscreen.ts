import { shifted } from '../../render/terminal/canvas.ts';
import { FullScreen } from '../../render/terminal/full-screen.ts';
import type { UiState } from '../state.ts';
import { Viewport } from '../transcript/viewport.ts';
import { bottomView } from '../views/bottom.ts';
import type { Layout } from './layout.ts';

/** The bottom is pinned, and the transcript scrolls above it on the alternate screen. */
export function fullscreenLayout(state: UiState): Layout {
  const screen = new FullScreen();
  const viewport = new Viewport(state.transcript);
  return {
    draw(size, now) {
      const { rows: bottom, caret } = bottomView(state, size.width, size.height, now);
      const area = size.height - bottom.length;
      const above = state.agents.view?.rows(size.width, area, now) ?? viewport.rows(size.width, area);
      while (above.length < area) above.push('');
      const view = { rows: above.concat(bottom), caret: shifted(caret, area) };
      return screen.draw(view, size, area);
    },
    echo: (character, size) => screen.echo(character, size),
    resized: () => screen.reset(),
    leave() {
      screen.reset();
      return '';
    },
    scroll: (distance) => viewport.scroll(distance),
  };
}
