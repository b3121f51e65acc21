// Reads a line the way a terminal does: one grapheme or escape sequence at a time.
import { eastAsianWidth } from 'get-east-asian-width';
import { loadStringWidth } from './libraries.cjs';

export const ESCAPE = 0x1b;
/** The sequences a line may hold: styles, links, and the column moves and blanks around a table's emoji. */
export const SEQUENCES = /\x1b(?:\[[\d;:]*[A-Za-z]|\]8;[^\x07\x1b]*(?:\x07|\x1b\\))/g;
export const COLUMN_MOVES = /\x1b\[(\d+)G/g;
/** Bounded, so that wrapping a huge line does not scan the rest of it for every row. */
const ASCII_RUN = /[ -~]{0,256}/y;
const SEQUENCE_HERE = new RegExp(SEQUENCES.source, 'y');

/** Stands for the width of a code point that has none of its own, or may form a grapheme with its neighbours. */
const JOINS = 3;
/** Longer than any real grapheme; it bounds the work on a pile of combining marks. */
const LONGEST_GRAPHEME = 32;
const CACHED_CLUSTERS = 4096;

export interface Glyph {
  /** In UTF-16 units. */
  readonly length: number;
  /** In terminal cells. */
  readonly width: number;
}

const NARROW: Glyph = { length: 1, width: 1 };
const WIDE: Glyph = { length: 1, width: 2 };
const ONE_DIGIT_STYLE: Glyph = { length: 4, width: 0 };
const TWO_DIGIT_STYLE: Glyph = { length: 5, width: 0 };
const knownWidths = new Uint8Array(0x20000);
const clusters = new Map<string, Glyph>();
let segmenter: Intl.Segmenter | undefined;

/** The grapheme or escape sequence that starts at `index`. */
export function glyphAt(line: string, index: number): Glyph {
  const point = line.codePointAt(index) as number;
  if (point < 0x20 || (point >= 0x7f && point < 0xa0)) {
    // Nearly every sequence is a style of one or two digits.
    if (point === ESCAPE && line[index + 1] === '[' && isDigit(line.charCodeAt(index + 2))) {
      if (line[index + 3] === 'm') return ONE_DIGIT_STYLE;
      if (line[index + 4] === 'm' && isDigit(line.charCodeAt(index + 3))) return TWO_DIGIT_STYLE;
    }
    SEQUENCE_HERE.lastIndex = index;
    return { length: SEQUENCE_HERE.test(line) ? SEQUENCE_HERE.lastIndex - index : 1, width: 0 };
  }
  const length = point > 0xffff ? 2 : 1;
  const width = pointWidth(point);
  if (width === JOINS || joinsAt(line, index + length)) return clusterAt(line, index);
  if (length === 2) return { length, width };
  return width === 1 ? NARROW : WIDE;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

export function isPlainAscii(text: string): boolean {
  return !/[^ -~]/.test(text);
}

/** The end of a run from `start` in which every character is one cell and one grapheme. */
export function asciiRunEnd(line: string, start: number): number {
  ASCII_RUN.lastIndex = start;
  ASCII_RUN.test(line);
  const end = ASCII_RUN.lastIndex;
  return end > start && joinsAt(line, end) ? end - 1 : end;
}

function joinsAt(line: string, index: number): boolean {
  return (
    index < line.length && line.charCodeAt(index) >= 0x300 && pointWidth(line.codePointAt(index) as number) === JOINS
  );
}

function pointWidth(point: number): number {
  if (point >= knownWidths.length) return lookUpWidth(point);
  knownWidths[point] ||= lookUpWidth(point);
  return knownWidths[point] as number;
}

function lookUpWidth(point: number): number {
  // The interface's own symbols skip the Unicode property tables, which take a millisecond to compile.
  const familiar =
    (point < 0x300 && point !== 0xad) ||
    (point >= 0x2010 && point <= 0x2027) ||
    (point >= 0x2100 && point <= 0x2bff) ||
    (point >= 0x1f300 && point < 0x1f3fb);
  return familiar || !mayJoin(String.fromCodePoint(point)) ? eastAsianWidth(point) : JOINS;
}

let joining: RegExp | undefined;

function mayJoin(character: string): boolean {
  const properties = String.raw`\p{M}\p{Cf}\p{Cs}\p{DI}\p{Grapheme_Extend}\p{Emoji_Modifier}\p{Regional_Indicator}`;
  const jamo = String.raw`\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff`;
  const attachedLetters = String.raw`\u0d4e\u0e33\u0eb3\u{11000}-\u{11fff}\u{16d40}-\u{16d7f}`;
  joining ??= new RegExp(`[${properties}${jamo}${attachedLetters}]`, 'u');
  return joining.test(character);
}

/** Only this path loads Intl.Segmenter and string-width, and it asks them once for each distinct cluster. */
function clusterAt(line: string, start: number): Glyph {
  let end = start;
  do {
    const joined = joinsAt(line, end);
    end += (line.codePointAt(end) as number) > 0xffff ? 2 : 1;
    if (!joined && !joinsAt(line, end)) break;
  } while (end < line.length && end - start < LONGEST_GRAPHEME);
  const candidate = line.slice(start, end);
  let glyph = clusters.get(candidate);
  if (!glyph) {
    segmenter ??= new Intl.Segmenter();
    const { segment } = segmenter.segment(candidate).containing(0) as Intl.SegmentData;
    glyph = { length: segment.length, width: loadStringWidth().default(segment) };
    if (clusters.size >= CACHED_CLUSTERS) clusters.clear();
    clusters.set(candidate, glyph);
  }
  return glyph;
}
