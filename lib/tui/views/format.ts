import { expandTabs, sanitize } from '../../render/sanitize.ts';
import { textWidth, truncate } from '../../render/width.ts';
import { wrap } from '../../render/wrap.ts';

const LONGEST_LABEL = 1000;

/** `950`, `3.7k`, `1.2M`. */
export function tokens(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

/** `12s`, `1m 2s`, `1h 5m`. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function ago(timestamp: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(timestamp)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 1440)}d ago`;
}

/** `2026-03-14 09:41`, in local time. */
export function dateTime(timestamp: string): string {
  const date = new Date(timestamp);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

/** Outside text as a label on one row. */
export const oneLine = (text: string): string => sanitize(text.slice(0, LONGEST_LABEL)).replace(/\s+/g, ' ').trim();

/** Outside text as lines that are safe to draw. */
export function linesOf(text: string): string[] {
  const clean = sanitize(text).trimEnd();
  return clean ? clean.split('\n').map(expandTabs) : [];
}

/** Wraps `lines` beside `marker`, which only the first row shows. */
export function hanging(marker: string, lines: string[], width: number, wrapLine = wrap): string[] {
  const indent = ' '.repeat(textWidth(marker));
  const rows = lines.flatMap((line) => wrapLine(line, width - indent.length));
  return rows.map((row, index) => truncate((index === 0 ? marker : row && indent) + row, width));
}

/** Cuts `middle` so that what stands on either side of it stays visible. */
export function between(before: string, middle: string, after: string, width: number): string {
  const room = width - textWidth(before) - textWidth(after);
  return truncate(before + truncate(middle, Math.max(room, 12)) + after, width);
}
