import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import fc from 'fast-check';
import { fillShellLine, splitWords } from './shell-text.ts';

test('words part as in a shell, but an apostrophe is a letter', () => {
  assert.deepEqual(splitWords(` a "b c" 'd "e"' f\\ g --m="h i" don't won't ""`), [
    'a',
    'b c',
    'd "e"',
    'f g',
    '--m=h i',
    "don't",
    "won't",
    '',
  ]);
});

test('a filled-in word reaches the program as it was, whatever quotes stand around it', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab $`"\'\\;&|()*!#~\n{}한'), maxLength: 10 });
  const words = fc.sample(word, { seed: 1, numRuns: 300 });
  const template = `printf '%s\\0' $0 "it's $0" 'say "$0' \\"$0`;
  const script = words.map((text) => fillShellLine(template, /\$0/, () => [text])).join('\n');
  const printed = execFileSync('sh', ['-c', script], { encoding: 'utf8', env: { PATH: process.env.PATH } });
  assert.deepEqual(
    printed.split('\0').slice(0, -1),
    words.flatMap((text) => [text, `it's ${text}`, `say "${text}`, `"${text}`]),
  );
});
