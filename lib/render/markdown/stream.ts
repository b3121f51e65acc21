import { expandTabs, sanitize } from '../sanitize.ts';
import { textWidth } from '../width.ts';
import { hardWrap } from '../wrap.ts';
import { Blocks } from './blocks.ts';
import { type Container, Margin } from './margin.ts';

/** What stands before the first row and before the others. Lines of a top-level code fence get neither. */
export interface Prefixes {
  firstPrefix?: string;
  restPrefix?: string;
}

/** A longer line is parsed in parts of this size, counted from its start, so chunking cannot change the result. */
const PART = 4096;
/** The start of a line that could still become a fence, rule, marker or table delimiter; showing it would flicker. */
const UNDECIDED = /^[ >]*(?:[`~\-+*_=#|: ]*|\d+[.)]?)$/;

/**
 * Renders raw model text as it arrives. Every line fits the width, except the finished lines of a top-level code
 * fence: those come whole, for the terminal or `hardWrap` to cut.
 */
export class MarkdownStream {
  readonly #blocks: Blocks;
  #unread = '';
  /** The parser has had the first part of the line that `#unread` goes on with. */
  #midLine = false;
  #preview: { maxRows: number; rows: string[] } | undefined;

  constructor(width: number, { firstPrefix = '', restPrefix = '' }: Prefixes = {}) {
    const prefixWidth = Math.max(textWidth(firstPrefix), textWidth(restPrefix));
    const reply: Container = { kind: 'reply', first: firstPrefix, rest: restPrefix, width: prefixWidth };
    this.#blocks = new Blocks(new Margin(Math.max(1, width), [reply]));
  }

  push(delta: string): void {
    this.#unread += delta;
    this.#preview = undefined;
  }

  /** The lines that can never change again, each returned once. */
  takeFinished(): string[] {
    this.#read();
    return this.#blocks.margin.rows.splice(0);
  }

  /** The last rows of what may still change. They all fit the width. */
  tail(maxRows: number): string[] {
    if (maxRows <= 0) return [];
    if (this.#preview?.maxRows !== maxRows) {
      this.#read();
      const preview = this.#blocks.fork(maxRows);
      // Half of a surrogate pair waits for the other half.
      const text = this.#unread.replace(/[\ud800-\udbff]$/, '');
      const shown = this.#midLine || text.length > 200 || !UNDECIDED.test(text);
      if (shown) feed(preview, text, this.#midLine, true);
      preview.close(shown);
      this.#preview = { maxRows, rows: preview.margin.rows.slice(-maxRows) };
    }
    return this.#preview.rows;
  }

  /** All the remaining lines. */
  end(): string[] {
    this.#read();
    if (this.#unread !== '' || this.#midLine) feed(this.#blocks, this.#unread, this.#midLine, true);
    this.#blocks.close(false);
    this.#unread = '';
    this.#midLine = false;
    this.#preview = undefined;
    return this.takeFinished();
  }

  resize(width: number): void {
    const { margin } = this.#blocks;
    // `tail` may have finished some lines that nobody has taken yet.
    margin.rows = margin.rows.flatMap((row) => (textWidth(row) > margin.width ? row : hardWrap(row, width)));
    margin.width = Math.max(1, width);
    this.#preview = undefined;
  }

  #read(): void {
    const text = this.#unread;
    let start = 0;
    for (let newline = text.indexOf('\n'); ; ) {
      const lineEnd = newline < 0 ? text.length : newline;
      if (lineEnd - start > PART) {
        const end = start + ((text.codePointAt(start + PART - 1) as number) > 0xffff ? PART - 1 : PART);
        feed(this.#blocks, text.slice(start, end), this.#midLine, false);
        this.#midLine = true;
        start = end;
      } else if (newline >= 0) {
        feed(this.#blocks, text.slice(start, newline), this.#midLine, true);
        this.#midLine = false;
        start = newline + 1;
        newline = text.indexOf('\n', start);
      } else break;
    }
    this.#unread = text.slice(start);
  }
}

function feed(blocks: Blocks, raw: string, midLine: boolean, endsLine: boolean): void {
  const text = expandTabs(sanitize(raw));
  if (midLine) blocks.extendLine(text);
  else blocks.startLine(text, endsLine);
  if (endsLine) blocks.endLine();
}

export function renderMarkdown(text: string, width: number, prefixes?: Prefixes): string[] {
  const stream = new MarkdownStream(width, prefixes);
  stream.push(text);
  return stream.end();
}
