import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { chunkSizes, cut, seeded, textOf } from '../../test/support/text-samples.ts';
import { createSanitizer, escapeControls, expandTabs, sanitize } from './sanitize.ts';

const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;
const hostile = textOf([
  ...[
    '\x1b',
    '\x1b[',
    '\x1b]',
    '\x1bP',
    '\x1b(',
    '\x9b',
    '\x9d',
    '\x9c',
    '\x07',
    '\\',
    '[',
    ']',
    '2J',
    '?1049h',
    '52;c;',
  ],
  ...['\r', '\n', '\t', '\b', '\0', '\u202e', '\ud83c', '\udf31', '🌱', 'text', ' '],
]);
const streamed = (chunks: string[]) => chunks.map(createSanitizer()).join('');

test('sequences go and the text around them stays', () => {
  assert.equal(sanitize('a\x1b[2Jb\x1b[?1049hc\x1b]52;c;aGk=\x07d\x1bPq#0\x1b\\e\x9b31mf\x1b(0g\x1bch'), 'abcdefgh');
  assert.equal(sanitize('a\u202eb\0c\ud83cd\t👩‍💻\n'), 'abc\ufffdd\t👩‍💻\n');
});

test('a sequence that never ends takes only its own line', () => {
  assert.equal(sanitize('a\x1b]0;title\nnext'), 'a\nnext');
});

test('a redrawn line reads as its last state, and CRLF is a newline', () => {
  assert.equal(sanitize('10%\r100%\r\nnext\r\r\nlast\r'), '100%\nnext\nlast');
});

test('streamed text is passed on at once, except for a sequence that may be unfinished', () => {
  assert.deepEqual(['a\x1b', '[2', 'Jb\r', '\nc\ud83c', '\udf31'].map(createSanitizer()), ['a', '', 'b\n', 'c', '🌱']);
});

test('no control survives, and cutting the text changes nothing', () => {
  fc.assert(
    fc.property(hostile, chunkSizes, (text, sizes) => {
      const whole = streamed([text, '\n']);
      for (const clean of [sanitize(text), whole]) assert.ok(!CONTROL.test(clean) && clean.isWellFormed());
      assert.equal(streamed([...cut(text, sizes), '\n']), whole);
      if (!text.includes('\r')) assert.equal(whole, sanitize(`${text}\n`));
    }),
    seeded(1000),
  );
});

test('escaping shows everything that could hide part of a command', () => {
  assert.equal(
    escapeControls('ls\r\x1b[Krm\t\0\u202e\u200b\u00a0\n한'),
    'ls\\r\\e[Krm\\t\\x00\\u{202e}\\u{200b}\\xa0\n한',
  );
});

test('tabs reach the next stop', () => {
  assert.equal(expandTabs('\ta\tbcde\tf'), '    a   bcde    f');
});
