import type { Style } from '../theme.ts';
import { wrap } from '../wrap.ts';
import { renderInline } from './inline.ts';
import type { Margin } from './margin.ts';
import { closeSpans, isBalanced } from './open-spans.ts';

/** Longer text is styled and drawn a piece at a time, so that a frame never parses more than this. */
const PIECE = 2000;
const CUTS_TRIED = 12;

/** Running text. Its source lines stay lines, as they do in a chat. */
export class Paragraph {
  constructor(
    public paint?: Style,
    /** Source that is not drawn yet. */
    private held = '',
    /** The unfinished last row of the pieces already drawn. */
    private openRow = '',
  ) {}

  fork(): Paragraph {
    return new Paragraph(this.paint, this.held, this.openRow);
  }

  /** The latest line, which the next may yet turn into a heading or the head of a table. */
  get lastLine(): string {
    return this.openRow === '' ? this.held.slice(this.held.lastIndexOf('\n') + 1) : '';
  }

  dropLastLine(): void {
    this.held = this.held.slice(0, Math.max(0, this.held.lastIndexOf('\n')));
  }

  addLine(text: string, margin: Margin): void {
    if (isBalanced(this.held)) this.close(margin);
    else this.held = `${this.held.trimEnd()}\n`;
    this.extend(text, margin);
  }

  extend(text: string, margin: Margin): void {
    this.held += text;
    while (this.held.length > PIECE) {
      const cut = findCut(this.held);
      const rows = this.#rows(this.held.slice(0, cut), margin);
      this.held = this.held.slice(cut);
      // Symbols that take no room would otherwise pile up in one endless row.
      this.openRow = (rows.at(-1) as string).length < 3 * PIECE ? (rows.pop() as string) : '';
      margin.add(rows);
    }
  }

  /** `unfinished` says that more of the text is on its way. */
  close(margin: Margin, unfinished = false): void {
    const source = unfinished ? closeSpans(this.held) : this.held.trimEnd();
    if (source !== '' || this.openRow !== '') margin.add(this.#rows(source, margin));
    this.held = this.openRow = '';
  }

  #rows(source: string, margin: Margin): string[] {
    const styled = renderInline(source);
    return wrap(this.openRow + (this.paint ? this.paint(styled) : styled), margin.room);
  }
}

/** A space outside any span, if there is one near the end of the piece. */
function findCut(text: string): number {
  const lastSpace = text.lastIndexOf(' ', PIECE);
  for (let cut = lastSpace, tries = 0; cut > PIECE / 2 && tries < CUTS_TRIED; tries++) {
    if (isBalanced(text.slice(0, cut))) return cut;
    cut = text.lastIndexOf(' ', cut - 8);
  }
  if (lastSpace > PIECE / 2) return lastSpace;
  const stop = Math.max(text.lastIndexOf('。', PIECE), text.lastIndexOf('，', PIECE));
  if (stop > PIECE / 2) return stop + 1;
  return text.slice(0, PIECE).isWellFormed() ? PIECE : PIECE - 1;
}
