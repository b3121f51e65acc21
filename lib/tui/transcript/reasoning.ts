import { style } from '../../render/theme.ts';
import { hanging, linesOf } from '../views/format.ts';
import { memo } from '../views/memo.ts';
import { type Block, type Detail, moreLines } from './blocks.ts';

const ROWS = 3;

function dimmed(text: string, width: number): string[] {
  return hanging('∴ ', linesOf(text).filter(Boolean), width).map((row) => style.dim(row));
}

/** The end of what the model is thinking now. */
export const reasoningTail = memo((text: string, width: number): string[] =>
  dimmed(text.slice(Math.max(0, text.length - (text.length % 1000) - 2 * ROWS * width)), width).slice(-ROWS),
);

export function reasoningCard(text: string): { block: Block; detail: Detail } {
  const block: Block = (width) => {
    const rows = dimmed(text, width);
    return rows.length > ROWS + 1 ? [...rows.slice(0, ROWS), moreLines(rows.length - ROWS, width, '  ')] : rows;
  };
  return { block, detail: { title: 'Reasoning', body: (width) => hanging('', linesOf(text), width) } };
}
