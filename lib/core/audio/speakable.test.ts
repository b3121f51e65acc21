import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { MAX_SPOKEN_CHARS, speakable } from './speakable.ts';

test('marks, code blocks, addresses and emoji are not read out', () => {
  const markdown = [
    '# Done 🎉',
    'I fixed **two** `bugs` &amp; more, see [the docs](https://a.example/x) or https://b.example/y?z=1.',
    '```js\nrm(everything);\n```',
    '- [x] one\n- two\n  - three',
    '| a | b |\n|---|---|\n| 1 | 2 |',
    '> quoted\n\n---',
  ].join('\n\n');
  assert.equal(
    speakable(markdown),
    'Done\nI fixed two bugs & more, see the docs or b.example.\nCode block.\none.\ntwo.\nthree.\na, b.\n1, 2.\nquoted.',
  );
});

test('a long reply ends with a whole sentence', () => {
  const text = speakable('This is a sentence. '.repeat(5000));
  assert.ok(text.length <= MAX_SPOKEN_CHARS && text.length > 4000 && text.endsWith('sentence.'));
});

test('the words inside absurdly deep quotes are still read', () => {
  assert.equal(speakable(`${'>'.repeat(20_000)} deep`), 'deep.');
});

test('any text gives speech without control characters', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('```', '\n', '- ', '|', '**', '<a>', '> ', '\0'),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => assert.doesNotMatch(speakable(pieces.join('')), /[^\P{Cc}\n]/u)),
    { seed: 1 },
  );
});
