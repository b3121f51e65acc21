import { graphemes } from '../../render/width.ts';

/** Longer than any symbol, so that one key never has to segment a whole draft. */
const CONTEXT = 256;
/** A string, because a literal with Unicode properties costs half a millisecond at start-up. */
const WORD_CHARACTER = '[\\p{L}\\p{N}\\p{M}_]';

/** Finds an offset in `text`, starting from the offset `at`. */
export type Motion = (text: string, at: number) => number;

export const lineStart: Motion = (text, at) => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

export const lineEnd: Motion = (text, at) => {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
};

export const symbolBefore: Motion = (text, at) =>
  at - (graphemes(text.slice(Math.max(0, at - CONTEXT), at)).at(-1)?.length ?? 0);

export const symbolAfter: Motion = (text, at) => at + (graphemes(text.slice(at, at + CONTEXT))[0]?.length ?? 0);

/** Passes what is not part of a word, then the word. */
function wordMotion(direction: 1 | -1, wordCharacter: string): Motion {
  return (text, from) => {
    const inWord = new RegExp(wordCharacter, 'u');
    let at = from;
    const next = (): string => text.charAt(direction > 0 ? at : at - 1);
    while (next() && !inWord.test(next())) at += direction;
    while (next() && inWord.test(next())) at += direction;
    return at;
  };
}

export const wordBefore = wordMotion(-1, WORD_CHARACTER);
export const wordAfter = wordMotion(1, WORD_CHARACTER);
export const spaceBefore = wordMotion(-1, '\\S');
