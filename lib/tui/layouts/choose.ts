import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TuiOptions } from '../main.ts';

/** The first frame cannot wait for the daemon, so this one setting is read here. */
export function wantsFullscreen({ layout, home }: TuiOptions): boolean {
  if (layout) return layout === 'fullscreen';
  if (/^(1|true)$/i.test(process.env.SNOWPEA_TUI_INLINE ?? '')) return false;
  try {
    // Trimming also removes a byte-order mark.
    return JSON.parse(readFileSync(join(home, 'settings.json'), 'utf8').trim()).tui?.layout === 'fullscreen';
  } catch {
    // The daemon reports a broken file.
    return false;
  }
}
