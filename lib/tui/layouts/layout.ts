import type { Size } from '../../render/terminal/canvas.ts';
import type { Reflow } from '../../render/terminal/inline-screen.ts';

/** Puts the views on a screen. `draw`, `echo` and `leave` return the bytes to write. */
export interface Layout {
  draw(size: Size, now: number): string;
  /** Shows a character typed at the end of a row, without building a frame. */
  echo(character: string, size: Size): string;
  resized(size: Size, reflow: Reflow): void;
  /** The terminal goes to another program, for good if `final`; a later `draw` starts afresh. */
  leave(size: Size, final: boolean): string;
  /** Moves the transcript towards its end by `rows`. Absent where the terminal does the scrolling. */
  scroll?(rows: number): void;
}
