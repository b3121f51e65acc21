import type { Mode } from '../protocol/modes.ts';

export interface TuiOptions {
  home: string;
  /** Absolute, with links resolved. */
  workdir: string;
  mode?: Mode;
  provider?: string;
  resume?: string;
  /** From `--inline` or `--fullscreen`. */
  layout?: 'inline' | 'fullscreen';
  approveNone: boolean;
}

/** Runs the terminal UI until the user leaves, and returns the exit code. */
export async function runTui(_options: TuiOptions): Promise<number> {
  throw new Error('The terminal UI is not built yet.');
}
