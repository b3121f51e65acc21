import { shifted } from '../../render/terminal/canvas.ts';
import { InlineScreen } from '../../render/terminal/inline-screen.ts';
import type { UiState } from '../state.ts';
import { bottomView } from '../views/bottom.ts';
import type { Layout } from './layout.ts';

/** Finished lines go to the terminal's scrollback and are forgotten; only the bottom is live. */
export function inlineLayout(state: UiState): Layout {
  const { transcript } = state;
  let screen = new InlineScreen();
  return {
    draw(size, now) {
      const height = Math.max(1, size.height - 1);
      const { view } = state.agents;
      // While an agent is on show, the main transcript waits, to be read on return.
      const finished = view ? [] : transcript.takeFinished(size.width);
      const { rows, caret } = bottomView(state, size.width, height, now);
      const room = height - rows.length;
      const tail = view?.rows(size.width, room, now) ?? transcript.unfinished(size.width, room);
      const live = { rows: tail.concat(rows), caret: shifted(caret, tail.length) };
      return screen.draw(finished, live, size);
    },
    echo: (character, size) => screen.echo(character, size),
    resized: (size, reflow) => screen.resize(size, reflow),
    leave(size, final) {
      if (final) transcript.settle();
      const bytes = screen.close(transcript.takeFinished(size.width));
      screen = new InlineScreen();
      return bytes;
    },
  };
}
