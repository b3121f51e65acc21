import { plural } from '../../protocol/plural.ts';
import { patchStats, renderPatch } from '../../render/diff.ts';
import { renderMarkdown } from '../../render/markdown/stream.ts';
import { expandTabs } from '../../render/sanitize.ts';
import { type Style, style } from '../../render/theme.ts';
import { textWidth, truncate } from '../../render/width.ts';
import { between, hanging, linesOf, oneLine, tokens } from '../views/format.ts';

/** A finished part of the transcript: its lines at a given width. */
export type Block = (width: number) => string[];

/** What Ctrl+O opens. */
export interface Detail {
  title: string;
  body: Block;
}

export const CARD_ROWS = 12;
const LONGEST_PROMPT_LINE = 2000;

export const moreLines = (count: number, width: number, indent = ''): string =>
  style.dim(truncate(`${indent}… ${plural(count, 'more line')} (Ctrl+O)`, width));

/** A long paste shows its start; the model has all of it. */
export function promptBlock(prompt: string): Block {
  const lines = linesOf(prompt);
  const hidden = lines.length > 2 * CARD_ROWS ? lines.splice(CARD_ROWS).length : 0;
  return (width) => [
    '',
    ...hanging(
      `${style.accent('›')} `,
      lines.map((line) => style.bold(truncate(line, LONGEST_PROMPT_LINE))),
      width,
    ),
    ...(hidden > 0 ? [style.dim(truncate(`  … ${plural(hidden, 'more line')}`, width))] : []),
  ];
}

function marked(marker: string, paint: Style): (text: string) => Block {
  return (text) => (width) =>
    hanging(
      `${paint(marker)} `,
      linesOf(text).map((line) => paint(line)),
      width,
    );
}

export const noteBlock = marked('·', style.dim);
export const warningBlock = marked('⚠', style.warning);
export const errorBlock = marked('✗', style.danger);

export const droppedBlock = (count: number): Block => noteBlock(`${plural(count, 'queued prompt')} dropped`);

export function commandOutputBlock(markdown: string): Block {
  return (width) => renderMarkdown(markdown, width, { firstPrefix: '  ', restPrefix: '  ' });
}

export function dividerBlock(label: string): Block {
  return (width) => {
    const side = Math.max(0, width - textWidth(label) - 2) / 2;
    return [style.dim(truncate(`${'─'.repeat(Math.floor(side))} ${label} ${'─'.repeat(Math.ceil(side))}`, width))];
  };
}

export const compactionBlock = (before: number, after: number): Block =>
  dividerBlock(`compacted (${tokens(before)} → ${tokens(after)} tokens)`);

function patchStart(patch: string, width: number): string[] {
  const rows = renderPatch(patch, width, CARD_ROWS + 1);
  if (rows.length <= CARD_ROWS) return rows;
  const lines = patch.trimEnd().split('\n');
  let used = 0;
  const firstCut = lines.findIndex((line) => {
    used += Math.ceil(textWidth(expandTabs(line)) / width) || 1;
    return used > CARD_ROWS;
  });
  return [...rows.slice(0, CARD_ROWS), moreLines(firstCut < 0 ? 1 : lines.length - firstCut, width)];
}

export function diffCard(path: string, patch: string): { block: Block; detail: Detail } {
  const { added, removed, created } = patchStats(patch);
  const lead = created ? `${style.success('✚')} Created ` : `${style.warning('✎')} Edited `;
  const counts = created ? ` (${plural(added, 'line')})` : `  (+${added} −${removed})`;
  const name = oneLine(path);
  return {
    block: (width) => [between(lead, style.bold(name), style.dim(counts), width), ...patchStart(patch, width)],
    detail: { title: name + counts, body: (width) => renderPatch(patch, width) },
  };
}
