import { SnowpeaError } from '../../protocol/errors.ts';

/** Splits a command's arguments at spaces outside quotes. Nothing is expanded, and `\` escapes only a space or a quote. */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [piece, double, single, escaped] of line.matchAll(/"((?:\\"|[^"])*)"|'([^']*)'|\\([ "'])|\s+|./g)) {
    if (piece === '"' || piece === "'") throw new SnowpeaError('invalid_params', `A quote (${piece}) is not closed.`);
    if (piece.trim()) word = (word ?? '') + (double?.replaceAll('\\"', '"') ?? single ?? escaped ?? piece);
    else {
      if (word !== undefined) words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}
