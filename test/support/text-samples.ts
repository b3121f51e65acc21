import fc from 'fast-check';

/** Repeats the same cases on every run, unless SEED and RUNS ask for others. */
export const seeded = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? numRuns),
});

/** Strings put together from `parts`. */
export const textOf = (parts: string[], maxLength = 40) =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

/** Each is one grapheme. */
export const SYMBOLS = [
  'a',
  'Z',
  '7',
  '.',
  'é',
  'e\u0301',
  '한',
  '\u1112\u1161\u11ab',
  '漢',
  'の',
  '。',
  '「',
  '─',
  '🌱',
  '⚠️',
  '👩‍💻',
  '🇰🇷',
  '👍🏽',
  '1️⃣',
  '𠮷',
];

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 8 });

/** Cuts `text` into chunks, going round `sizes`. Cuts fall inside surrogate pairs too. */
export function cut(text: string, sizes: number[]): string[] {
  const chunks: string[] = [];
  for (let start = 0; start < text.length; start += chunks.at(-1)!.length) {
    chunks.push(text.slice(start, start + sizes[chunks.length % sizes.length]!));
  }
  return chunks;
}
