import { asciiRunEnd, COLUMN_MOVES, glyphAt, isPlainAscii, SEQUENCES } from './glyph.ts';
import { Pen } from './pen.ts';

/** The cells that `text` takes on one row. Styles, links and column moves take none. */
export function textWidth(text: string): number {
  let width = 0;
  for (let index = 0; index < text.length; ) {
    const code = text.charCodeAt(index);
    if (code >= 0x20 && code < 0x7f) {
      const end = asciiRunEnd(text, index);
      width += end - index;
      if (end === text.length) break;
      index = end;
    }
    const glyph = glyphAt(text, index);
    index += glyph.length;
    width += glyph.width;
  }
  return width;
}

/** Splits unstyled text into the symbols that a person sees. */
export function graphemes(plain: string): string[] {
  const symbols: string[] = [];
  for (let index = 0; index < plain.length; ) {
    const end = index + glyphAt(plain, index).length;
    symbols.push(plain.slice(index, end));
    index = end;
  }
  return symbols;
}

/** Cuts `line` to `width` cells, ellipsis included. Costs no more than the part it keeps. */
export function truncate(line: string, width: number, ellipsis = '…'): string {
  if (line.length <= width && isPlainAscii(line)) return line;
  const mark = textWidth(ellipsis) <= width ? ellipsis : '';
  const room = width - textWidth(mark);
  let cut = 0;
  for (let index = 0, used = 0; index < line.length; ) {
    const glyph = glyphAt(line, index);
    index += glyph.length;
    used += glyph.width;
    if (used <= room) cut = index;
    else if (used > width) {
      const kept = line.slice(0, cut);
      const pen = new Pen();
      pen.read(kept);
      return kept + mark + pen.close();
    }
  }
  return line;
}

export function padEnd(line: string, width: number): string {
  return line + ' '.repeat(Math.max(0, width - textWidth(line)));
}

/** `line` without its styles, links and column moves. */
export function plainText(line: string): string {
  return line.replace(SEQUENCES, '');
}

/** Puts `prefix` before `line`. Unlike `+`, it keeps the column moves in a table row pointing at their cells. */
export function indent(prefix: string, line: string): string {
  if (!line.includes('G')) return prefix + line;
  return prefix + line.replace(COLUMN_MOVES, (_, column: string) => `\x1b[${Number(column) + textWidth(prefix)}G`);
}
