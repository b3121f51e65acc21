import type { TodoItem } from '../../protocol/agents.ts';
import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';
import { oneLine } from '../views/format.ts';
import { memo } from '../views/memo.ts';

const MOST_ROWS = 7;
const LOOKS: Record<TodoItem['status'], (text: string) => string> = {
  done: (text) => `${style.success('✓')} ${style.dim(text)}`,
  active: (text) => `${style.accent('▸')} ${style.bold(text)}`,
  pending: (text) => `${style.dim('○')} ${text}`,
};

/** A list longer than `room` shows the part around the item in hand. */
export const checklistRows = memo((items: TodoItem[], width: number, room: number): string[] => {
  const maxRows = Math.min(room, MOST_ROWS);
  if (items.length === 0 || maxRows <= 0) return [];
  const count = items.length > maxRows ? maxRows - 1 : maxRows;
  const indexOf = (wanted: TodoItem['status']): number => items.findIndex(({ status }) => status === wanted);
  const current = [indexOf('active'), indexOf('pending')].find((index) => index >= 0) ?? items.length;
  const first = Math.max(0, Math.min(count > 2 ? current - 1 : current, items.length - count));
  const rows = items.slice(first, first + count).map(({ status, text }) => LOOKS[status](oneLine(text)));
  const done = items.filter(({ status }) => status === 'done').length;
  if (count < maxRows) rows.push(style.dim(`… ${items.length - count} more · ${done} of ${items.length} done`));
  return rows.map((row) => truncate(`  ${row}`, width));
});
