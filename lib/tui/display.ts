import { basename } from 'node:path';
import type { Key } from '../render/terminal/key-names.ts';
import { Terminal } from '../render/terminal/terminal.ts';
import { fullscreenLayout } from './layouts/fullscreen.ts';
import { inlineLayout } from './layouts/inline.ts';
import type { Layout } from './layouts/layout.ts';
import { awaited } from './session/session-state.ts';
import type { UiState } from './state.ts';
import { isSpinning, SPINNER_MS } from './views/activity.ts';

/** The least time between two frames that no key asked for. */
const FRAME_MS = { stream: 50, other: 12 };

/** The one owner of the terminal: decides when to paint, and has no timer while nothing moves. */
export class Display {
  readonly terminal: Terminal;
  readonly layout: Layout;
  private readonly state: UiState;
  private next: { at: number; timer: NodeJS.Timeout } | undefined;
  private lastFrameAt = 0;
  private closed = false;

  constructor(state: UiState, fullscreen: boolean, keys: (keys: Key[]) => void) {
    this.state = state;
    this.layout = fullscreen ? fullscreenLayout(state) : inlineLayout(state);
    this.terminal = new Terminal(fullscreen, { keys, resized: () => this.repaint() });
  }

  open(): void {
    if (this.closed) return;
    this.terminal.acquire();
    this.paint();
  }

  /** Paints at once, as after a key. */
  paint(): void {
    const { terminal, state } = this;
    if (!terminal.held) return;
    const now = Date.now();
    const untilFocus = state.dialogs.focusWhenQuiet(now);
    terminal.write(this.layout.draw(terminal.size, now));
    const { turns, workdir } = state.session;
    terminal.setTitle(`${awaited(state.session) ? '⏸ ' : turns.length > 0 ? '✳ ' : ''}snowpea · ${basename(workdir)}`);
    if (untilFocus) this.frameIn(untilFocus);
    if (isSpinning(state.session)) this.frameIn(SPINNER_MS - ((now - (turns[0]?.startedAt ?? 0)) % SPINNER_MS));
  }

  /** Shows a typed character before anything else is done with it. A frame must follow. */
  echo(character: string): void {
    if (this.terminal.held) this.terminal.write(this.layout.echo(character, this.terminal.size));
  }

  /** Paints soon, as after an event. */
  changed(byStream = false): void {
    const gap = byStream ? FRAME_MS.stream : FRAME_MS.other;
    this.frameIn(Math.min(gap, this.lastFrameAt + gap - Date.now()));
  }

  /** Moves the transcript that is on show towards its end, unless the terminal does the scrolling. */
  scroll(rows: number): void {
    (this.state.agents.view?.viewport ?? this.layout).scroll?.(rows);
  }

  /** Paints without trusting what the screen shows. */
  repaint(): void {
    this.layout.resized(this.terminal.size, this.terminal.reflow);
    this.paint();
  }

  /** Hands the terminal to another program until `use` ends. Events keep arriving meanwhile. */
  async lend<Result>(use: () => Promise<Result>): Promise<Result> {
    this.leave(false);
    try {
      return await use();
    } finally {
      this.open();
      // The size may have changed while another process group had the terminal.
      if (process.platform !== 'win32') process.kill(process.pid, 'SIGWINCH');
    }
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.next?.timer);
    this.leave(true);
  }

  private leave(final: boolean): void {
    if (!this.terminal.held) return;
    try {
      this.terminal.write(this.layout.leave(this.terminal.size, final));
    } finally {
      this.terminal.release();
    }
  }

  private frameIn(delay: number): void {
    const at = Date.now() + Math.max(0, delay);
    if (this.closed || (this.next && this.next.at <= at)) return;
    clearTimeout(this.next?.timer);
    const frame = (): void => {
      this.next = undefined;
      this.lastFrameAt = Date.now();
      (this.state.agents.view ?? this.state).transcript.catchUp();
      this.paint();
    };
    this.next = { at, timer: setTimeout(frame, Math.max(0, delay)) };
  }
}
