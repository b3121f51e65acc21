import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { SYMBOLS, seeded, textOf } from '../../test/support/text-samples.ts';
import { graphemes, indent, padEnd, textWidth, truncate } from './width.ts';

const anyText = fc.oneof(
  textOf([...SYMBOLS, ' ', '\u200d', '\ufe0f', '\u0301', 'ｶﾞ', 'กำ', 'क्षि', '\u0600', '\u00ad', '🇰'], 12),
  fc.string({ unit: 'grapheme' }),
);

test('the first frame and ordinary CJK text need no segmenter, but an emoji sequence does', (t) => {
  const { mock } = t.mock.method(Intl, 'Segmenter');
  assert.equal(textWidth('█ 🌱 ─ ⏵ ❯ · … 한글漢字。'), 25);
  assert.equal(mock.callCount(), 0);
  textWidth('👩‍🌾');
  assert.ok(mock.callCount() > 0);
});

test('Hangul, ideographs and emoji sequences take two cells and are one symbol each', () => {
  const symbols = ['한', '漢', '🌱', '⚠️', '👩‍💻', '🇰🇷', '👍🏽'];
  assert.deepEqual(symbols.map(textWidth), [2, 2, 2, 2, 2, 2, 2]);
  assert.deepEqual(graphemes(symbols.join('')), symbols);
});

test('styles, links and column moves take no cells', () => {
  assert.equal(textWidth('\x1b[1;31mab\x1b[0m\x1b]8;;https://example.com\x1b\\c\x1b]8;;\x07\x1b[9G'), 3);
});

test('widths agree with string-width, and symbols with the segmenter', () => {
  const segmenter = new Intl.Segmenter();
  fc.assert(
    fc.property(anyText, (text) => {
      assert.equal(textWidth(text), stringWidth(text));
      assert.deepEqual(
        graphemes(text),
        Array.from(segmenter.segment(text), ({ segment }) => segment),
      );
    }),
    seeded(500),
  );
});

test('every symbol and emoji agrees with string-width, alone and between letters', () => {
  for (const [from, to] of [
    [0xa0, 0x3400],
    [0xfb00, 0x10000],
    [0x1f000, 0x1fb00],
  ]) {
    for (let point = from; point < to; point++) {
      const text = `a${String.fromCodePoint(point)}b`;
      if (textWidth(text) !== stringWidth(text)) assert.fail(`U+${point.toString(16)}`);
    }
  }
});

test('truncating keeps whole symbols and closes what it leaves open', () => {
  assert.equal(truncate('abc', 3), 'abc');
  assert.equal(truncate('한글한글', 6), '한글…');
  assert.equal(truncate('a👩‍💻b', 3), 'a…');
  assert.equal(truncate('abcdef', 2, '...'), 'ab');
  assert.equal(truncate('abc', 0), '');
  assert.equal(truncate('\x1b[31mabcdef\x1b[39m', 4), '\x1b[31mabc…\x1b[39m');
  assert.equal(truncate('\x1b]8;;http://a\x07abcdef\x1b]8;;\x07', 3), '\x1b]8;;http://a\x07ab…\x1b]8;;\x1b\\');
});

test('padding counts cells', () => {
  assert.equal(padEnd('한', 4), '한  ');
  assert.equal(padEnd('long', 2), 'long');
});

test('indenting moves absolute columns along', () => {
  assert.equal(indent('한 ', '🌱\x1b[3G│'), '한 🌱\x1b[6G│');
});
