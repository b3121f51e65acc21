import { characterKey, type Key, mouseKey, named, sequenceKey, withAlt } from './key-names.ts';

const ESC = '\x1b';
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const ESCAPE_WAIT_MS = 30;
const SEQUENCE_WAIT_MS = 1000;
const PASTE_WAIT_MS = 5000;

const CSI_BODY = /[\x20-\x3f]*/y;
const STRING_BODY = /[^\x00-\x1f]*/y;
/** Nobody types this in one read: it is the rest of a sequence whose ESC a slow link delivered early. */
const LATE_SEQUENCE = /^\[(?:[A-DFHIOZ]|<?\d[\d;:]*[A-DFHMmu~])(?=$|\x1b)/;

/** Where a key ends in the input, and the key if it has a meaning. */
type Parsed = [end: number, key?: Key];

function skip(pattern: RegExp, input: string, from: number): number {
  pattern.lastIndex = from;
  pattern.test(input);
  return pattern.lastIndex;
}

function parseControlSequence(input: string, from: number): Parsed | undefined {
  // The Linux console's function keys, and mouse reports from a terminal without the SGR encoding.
  if (input[from] === '[')
    return from + 1 < input.length ? [from + 2, named(`f${input.charCodeAt(from + 1) - 64}`)] : undefined;
  if (input[from] === 'M')
    return from + 3 < input.length ? [from + 4, mouseKey(input.charCodeAt(from + 1) - 32)] : undefined;
  return parseParameters(input, from);
}

function parseParameters(input: string, from: number): Parsed | undefined {
  const end = skip(CSI_BODY, input, from);
  const final = input[end];
  if (final === undefined) return undefined;
  // Anything else cuts the sequence off and is read afresh, so Ctrl+C always gets through.
  return final >= '@' && final <= '~' ? [end + 1, sequenceKey(input.slice(from, end), final)] : [end];
}

/** A terminal's reply in an OSC, DCS or APC string. */
function parseString(input: string, from: number): Parsed | undefined {
  const end = skip(STRING_BODY, input, from);
  if (end === input.length || (input[end] === ESC && end + 1 === input.length)) return undefined;
  if (input[end] === '\x07') return [end + 1];
  return [input.startsWith('\x1b\\', end) ? end + 2 : end];
}

/** Undefined while the key that starts at `at` is incomplete. */
function parse(input: string, at: number): Parsed | undefined {
  const character = String.fromCodePoint(input.codePointAt(at) ?? 0);
  if (character !== ESC) return [at + character.length, characterKey(character)];
  const next = input[at + 1];
  if (next === undefined) return undefined;
  if (next === '[') return parseControlSequence(input, at + 2);
  if (next === 'O') return parseParameters(input, at + 2);
  if (']P_^X'.includes(next)) return parseString(input, at + 2);
  if (next === ESC) {
    // Some terminals send Alt+arrow as ESC and the arrow's sequence.
    const rest = input.slice(at + 2, at + 4);
    if (rest === '' || rest === '[') return undefined;
    if (!/^\[[A-D]/.test(rest)) return [at + 1, named('escape')];
  }
  const inner = parse(input, at + 1);
  return inner && [inner[0], withAlt(inner[1])];
}

/** Turns terminal input into keys, however it is split into reads. */
export class KeyDecoder {
  private held = '';
  private pasted: string | undefined;
  private escapeExpired = false;

  /** How long to wait for more input before calling `expire`; undefined when nothing is incomplete. */
  get waitMs(): number | undefined {
    if (this.pasted !== undefined) return PASTE_WAIT_MS;
    if (!this.held) return undefined;
    return /^\x1b+[\]P_^X]?$/.test(this.held) ? ESCAPE_WAIT_MS : SEQUENCE_WAIT_MS;
  }

  push(chunk: string): Key[] {
    const input = (this.escapeExpired && LATE_SEQUENCE.test(chunk) ? ESC : this.held) + chunk;
    const keys: Key[] = [];
    let at = 0;
    while (at < input.length) {
      const parsed = this.pasted === undefined ? parse(input, at) : this.parsePaste(input, at);
      if (!parsed) break;
      if (this.pasted === undefined && parsed[0] - at === PASTE_START.length && input.startsWith(PASTE_START, at)) {
        this.pasted = '';
      }
      if (parsed[1]) keys.push(parsed[1]);
      at = parsed[0];
    }
    this.held = input.slice(at);
    this.escapeExpired = false;
    return keys;
  }

  /** No more input came: a lone ESC was the Escape key, and half a sequence is dropped. */
  expire(): Key[] {
    const { held, pasted } = this;
    this.held = '';
    this.pasted = undefined;
    if (pasted !== undefined) return [named('paste', pasted)];
    this.escapeExpired = /^\x1b+$/.test(held);
    return this.escapeExpired ? Array.from(held, () => named('escape')) : [];
  }

  private parsePaste(input: string, at: number): Parsed | undefined {
    const end = input.indexOf(PASTE_END, at);
    if (end >= 0) {
      const text = this.pasted + input.slice(at, end);
      this.pasted = undefined;
      return [end + PASTE_END.length, named('paste', text)];
    }
    const lastEscape = input.lastIndexOf(ESC);
    const certain = lastEscape >= at && PASTE_END.startsWith(input.slice(lastEscape)) ? lastEscape : input.length;
    this.pasted += input.slice(at, certain);
    return certain > at ? [certain] : undefined;
  }
}
