import assert from 'node:assert/strict';
import { test } from 'node:test';
import xterm from '@xterm/headless';
import fc from 'fast-check';
import wrapAnsi from 'wrap-ansi';
import { SYMBOLS, seeded, textOf } from '../../test/support/text-samples.ts';
import { graphemes, plainText, textWidth } from './width.ts';
import { hardWrap, wrap } from './wrap.ts';

const styledText = textOf([...SYMBOLS, ' ', ' ', '  ', 'word', '\x1b[1m', '\x1b[22m', '\x1b[31m', '\x1b[39m'], 60);

test('rows end at spaces, and a word longer than a row is cut', () => {
  assert.deepEqual(wrap('the quick  brown fox', 10), ['the quick', 'brown fox']);
  assert.deepEqual(wrap('  see abcdefghijkl', 8), ['  see', 'abcdefgh', 'ijkl']);
  assert.deepEqual(wrap('one\n\ntwo', 8), ['one', '', 'two']);
  assert.deepEqual(wrap('', 8), ['']);
});

test('Chinese wraps between characters but not before a comma; Korean wraps at its spaces', () => {
  assert.deepEqual(wrap('ok 你好世界，再见', 11), ['ok 你好世', '界，再见']);
  assert.deepEqual(wrap('안녕 반갑습니다', 12), ['안녕', '반갑습니다']);
});

test('styles and links are closed at the end of a row and reopened on the next', () => {
  assert.deepEqual(wrap('\x1b[1;38;5;9mab cd\x1b[0m e', 2), [
    '\x1b[1;38;5;9mab\x1b[39m\x1b[22m',
    '\x1b[1m\x1b[38;5;9mcd\x1b[39m\x1b[22m',
    'e',
  ]);
  const [open, close] = ['\x1b]8;;http://a\x1b\\', '\x1b]8;;\x1b\\'];
  assert.deepEqual(wrap(`${open}ab cd${close}`, 3), [`${open}ab${close}`, `${open}cd${close}`]);
});

test('a symbol wider than the row becomes an ellipsis', () => {
  assert.deepEqual(wrap('a한b', 1), ['a', '…', 'b']);
});

test('no row exceeds the width, and no symbol is lost or split', () => {
  const visible = (text: string) => graphemes(plainText(text)).filter((symbol) => symbol !== ' ');
  fc.assert(
    fc.property(styledText, fc.integer({ min: 1, max: 20 }), (text, width) => {
      for (const rows of [wrap(text, width), hardWrap(text, width)]) {
        for (const row of rows) assert.ok(textWidth(row) <= width);
        if (width > 1) assert.deepEqual(rows.flatMap(visible), visible(text));
      }
      if (width > 1) assert.equal(plainText(hardWrap(text, width).join('')), plainText(text));
    }),
    seeded(400),
  );
});

test('words land on the same rows as with wrap-ansi', () => {
  const sentence = fc.array(fc.constantFrom('a', 'to', 'word', 'longer', '한글', '\x1b[1mbold\x1b[22m'), {
    size: 'medium',
  });
  fc.assert(
    fc.property(sentence, fc.integer({ min: 6, max: 30 }), (words, width) => {
      const text = words.join(' ');
      assert.deepEqual(wrap(text, width).map(plainText), plainText(wrapAnsi(text, width)).split('\n'));
    }),
    seeded(100),
  );
});

test('hard wrapping cuts where a terminal does', async () => {
  const line = 'ab 한글  cd漢字e f   g한';
  for (const cols of [2, 3, 5, 8]) {
    const terminal = new xterm.Terminal({ cols, rows: 20, allowProposedApi: true });
    await new Promise<void>((done) => terminal.write(line, done));
    const { active } = terminal.buffer;
    const shown = Array.from({ length: active.cursorY + 1 }, (_, y) => active.getLine(y)!.translateToString(true));
    assert.deepEqual(hardWrap(line, cols), shown);
  }
});

test('a line of two megabytes is wrapped whole', () => {
  assert.equal(wrap('\x1b[1mword\x1b[22m '.repeat(150_000), 49).length, 15_000);
  assert.equal(wrap('x'.repeat(2_000_000), 80).length, 25_000);
  assert.equal(wrap(`a${'\u0301'.repeat(100_000)}`, 80).length, 1);
});
