import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { splitWords } from './words.ts';

test('any words come back from their quoted forms', () => {
  const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '"', "'", '\\', '$', '🌱') });
  const roundTrip = fc.property(fc.array(word), (words) =>
    assert.deepEqual(splitWords(words.map(quote).join('  ')), words),
  );
  fc.assert(roundTrip, { seed: 1 });
});

test('backslashes in a path stay, and an open quote is refused', () => {
  assert.deepEqual(splitWords(String.raw`C:\a\b --x="1 \"2\""`), [String.raw`C:\a\b`, '--x=1 "2"']);
  assert.throws(() => splitWords('a "b'), /not closed/);
});
