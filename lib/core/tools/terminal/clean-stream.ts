import { head } from '../bounds.ts';

/** A line that grows past this is passed on in pieces. */
const LONG_LINE_CHARS = 64 * 1024;
/** Held back from such a piece, because a key or an escape sequence may go on in the next one. */
const HELD_CHARS = 4096;

const NEEDS_CLEANING = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
const CONTROLS =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*|[ -/]*[0-~])?|[\x01-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]+/g;
/** Going to the first column, which progress bars use like a carriage return. */
const LINE_START = /\x1b\[[01]?G/g;

/** Text without control sequences, and with only the last state of each progress line. */
function clean(text: string): string {
  if (!NEEDS_CLEANING.test(text)) return text;
  const plain = text.replace(LINE_START, '\r').replace(CONTROLS, '').replace(/\0+/g, ' ');
  if (!plain.includes('\r')) return plain;
  return plain
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}

/** Cleans and masks a command's output, wherever its chunks happen to end. */
export class CleanStream {
  readonly #mask: (text: string) => string;
  #line = '';

  constructor(mask: (text: string) => string) {
    this.#mask = mask;
  }

  /** Takes a chunk, and returns the text that is now final. */
  push(chunk: string): string {
    const end = chunk.lastIndexOf('\n') + 1;
    if (end > 0) {
      const lines = this.#line + chunk.slice(0, end);
      this.#line = chunk.slice(end);
      return this.#mask(clean(lines));
    }
    this.#line += chunk;
    if (this.#line.length < LONG_LINE_CHARS) return '';
    const lastEscape = this.#line.lastIndexOf('\x1b');
    let settled = this.#line.length;
    if (lastEscape > settled - HELD_CHARS) settled = lastEscape;
    else if (this.#line.endsWith('\r')) settled--;
    const text = this.#mask(clean(this.#line.slice(0, settled)));
    const final = head(text, text.length - HELD_CHARS);
    this.#line = text.slice(final.length) + this.#line.slice(settled);
    return final;
  }

  /** The line that has not ended yet. */
  unfinished(): string {
    return this.#mask(clean(this.#line));
  }

  end(): string {
    const rest = this.unfinished();
    this.#line = '';
    return rest;
  }
}
