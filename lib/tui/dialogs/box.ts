import { plural } from '../../protocol/plural.ts';
import { type Style, style } from '../../render/theme.ts';
import { padEnd, textWidth, truncate } from '../../render/width.ts';

const BORDER_FROM = { width: 20, height: 8 };

/** The room inside a dialog's border, which a very small screen goes without. */
export function boxInterior(width: number, height: number): { width: number; height: number; inset: number } {
  const inset = width >= BORDER_FROM.width && height >= BORDER_FROM.height ? 1 : 0;
  return { width: width - 4 * inset, height: height - 2 * inset, inset };
}

/** Draws a rounded border as wide as `rows` need, and at least `minWidth` inside. */
export function box(rows: string[], width: number, height: number, paint: Style = style.dim, minWidth = 52): string[] {
  const interior = boxInterior(width, height);
  const fitted = rows.slice(0, interior.height).map((row) => truncate(row, interior.width));
  if (interior.inset === 0) return fitted;
  const inner = Math.min(interior.width, Math.max(minWidth, ...fitted.map(textWidth)));
  const line = '─'.repeat(inner + 2);
  const side = paint('│');
  // Terminals disagree on the width of emoji, so the right border is placed by column.
  const toBorder = (row: string): string => (/[\ud800-\udfff]|\ufe0f/.test(row) ? `\x1b[${inner + 4}G` : '');
  return [
    paint(`╭${line}╮`),
    ...fitted.map((row) => `${side} ${padEnd(row, inner)} ${toBorder(row)}${side}`),
    paint(`╰${line}╯`),
  ];
}

/** A window onto more rows than fit. */
export class Scroller {
  top = 0;
  page = 1;
  /** Whether the last row has been in sight. */
  sawEnd = false;

  /** The last row tells how much is out of sight. */
  window(rows: string[], height: number, paint: Style = style.dim): string[] {
    this.sawEnd ||= rows.length <= height;
    if (rows.length <= height || height <= 0) return rows.slice(0, Math.max(0, height));
    this.page = Math.max(1, height - 1);
    this.top = Math.max(0, Math.min(this.top, rows.length - this.page));
    const below = rows.length - this.top - this.page;
    this.sawEnd ||= below === 0;
    const position =
      below > 0 ? `… ${plural(below, 'more line')} (PgDn)` : `… ${plural(this.top, 'line')} above (PgUp)`;
    return [...rows.slice(this.top, this.top + this.page), paint(position)].slice(0, height);
  }
}
