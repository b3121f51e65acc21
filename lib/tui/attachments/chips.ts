import { basename } from 'node:path';
import type { AttachedFile } from '../../protocol/attachments.ts';
import { style } from '../../render/theme.ts';
import { textWidth, truncate } from '../../render/width.ts';
import type { Block } from '../transcript/blocks.ts';
import { between, oneLine } from '../views/format.ts';
import { memo } from '../views/memo.ts';

/** A file that goes with the next prompt. */
export interface Chip {
  path: string;
  bytes: number;
  /** The paste that made it, and the draft as it was then. */
  paste?: { text: string; draft: string };
}

const HINT = '(backspace removes the last · Ctrl+X clears)';

function size(bytes: number): string {
  if (bytes < 1000) return `${bytes}B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1e3)}KB` : `${(bytes / 1e6).toFixed(1)}MB`;
}

function rowsOf(parts: string[], width: number): string[] {
  const rows: string[] = [];
  for (const part of parts) {
    const joined = `${rows.at(-1)} ${part}`;
    if (rows.length > 0 && textWidth(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(truncate(part, width));
  }
  return rows;
}

/** When there are too many rows, the oldest give way to a count. */
export const chipRows = memo((chips: Chip[], width: number, maxRows: number): string[] => {
  if (chips.length === 0) return [];
  const labels = chips.map(({ path, bytes }) =>
    style.accent(between('[📎 ', oneLine(basename(path)), ` ${size(bytes)}]`, width)),
  );
  let rows = rowsOf([...labels, style.dim(HINT)], width);
  for (let hidden = 0; rows.length > maxRows && hidden <= labels.length; hidden++) {
    rows = rowsOf([...(hidden > 0 ? [style.accent(`[📎 +${hidden}]`)] : []), ...labels.slice(hidden)], width);
  }
  return rows.slice(0, maxRows);
});

export const withAttachments =
  (prompt: Block, files: AttachedFile[] = []): Block =>
  (width) => [...prompt(width), ...files.map(({ name }) => style.dim(truncate(`  📎 ${oneLine(name)}`, width)))];
