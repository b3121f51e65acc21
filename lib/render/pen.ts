import { SEQUENCES } from './glyph.ts';

const END_LINK = '\x1b]8;;\x1b\\';
const ATTRIBUTE_ENDS: Record<number, number> = { 1: 22, 2: 22, 3: 23, 4: 24, 5: 25, 7: 27, 8: 28, 9: 29 };

/** The styles and link in force at some point of a line, so that a cut there can close and reopen them. */
export class Pen {
  #styles: { start: string; end: number }[] = [];
  #link = '';

  /** Follows the sequences in `text`. */
  read(text: string): void {
    for (const sequence of text.match(SEQUENCES) ?? []) {
      if (sequence[1] === ']') this.#link = /^.\]8;[^;]*;[\x07\x1b]/.test(sequence) ? '' : sequence;
      else if (sequence.endsWith('m')) this.#apply(sequence.slice(2, -1).split(';'));
    }
  }

  open(): string {
    let sequences = this.#link;
    for (const { start } of this.#styles) sequences += `\x1b[${start}m`;
    return sequences;
  }

  close(): string {
    let sequences = this.#link && END_LINK;
    for (const { end } of this.#styles) sequences = `\x1b[${end}m${sequences}`;
    return sequences;
  }

  #apply(parameters: string[]): void {
    while (parameters.length > 0) {
      const code = Number.parseInt(parameters[0] || '0', 10);
      const extendedColor = parameters[0] === '38' || parameters[0] === '48';
      const start = parameters.splice(0, extendedColor ? (parameters[1] === '5' ? 3 : 5) : 1).join(';');
      const end = ATTRIBUTE_ENDS[code] ?? colorEnd(code) ?? code;
      // Bold and dim share their end, yet add up.
      const replaced = (style: { start: string; end: number }): boolean =>
        code === 0 || (code === 1 || code === 2 ? style.start === start : style.end === end);
      this.#styles = this.#styles.filter((style) => !replaced(style));
      if (code !== end) this.#styles.push({ start, end });
    }
  }
}

function colorEnd(code: number): number | undefined {
  if ((code >= 30 && code <= 38) || (code >= 90 && code <= 97)) return 39;
  if ((code >= 40 && code <= 48) || (code >= 100 && code <= 107)) return 49;
  return undefined;
}
