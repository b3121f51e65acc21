import { escapeControls } from '../render/sanitize.ts';

/** JSON may carry C1 controls raw, and some terminals obey them. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

export const oneLine = (text: string): string => escapeControls(text.replace(/\s*\n\s*/g, ' '));

export function warn(message: string): void {
  process.stderr.write(`snowpea: ${oneLine(message)}\n`);
}

/** Aligns every column but the last, which may hold text of any width. */
export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths =
    cells[0]?.map((_, index) => cells.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0)) ?? [];
  return cells
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
