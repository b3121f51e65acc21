import '../../../test/support/force-color.ts';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import graphemeAddon from '@xterm/addon-unicode-graphemes';
import unicode11Addon from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { plainText } from '../width.ts';
import { renderMarkdown } from './stream.ts';

const draw = (lines: string[], width: number) => renderMarkdown(lines.join('\n'), width).map(plainText);

test('columns line up around wide text and follow their alignment marks', () => {
  assert.deepEqual(
    draw(['Sizes:', '| 이름 | n | mid |', '|---|--:|:-:|', '| a | 100 | x |', '| **漢字語** |', 'After'], 40),
    [
      'Sizes:',
      '┌────────┬─────┬─────┐',
      '│ 이름   │   n │ mid │',
      '├────────┼─────┼─────┤',
      '│ a      │ 100 │  x  │',
      '│ 漢字語 │     │     │',
      '└────────┴─────┴─────┘',
      'After',
    ],
  );
});

test('long cells wrap, and rules then part the rows', () => {
  assert.deepEqual(draw(['id | note', '-|-', '1 | a sentence too long to fit', '2 | a<br>b'], 24), [
    '┌────┬─────────────────┐',
    '│ id │ note            │',
    '├────┼─────────────────┤',
    '│ 1  │ a sentence too  │',
    '│    │ long to fit     │',
    '├────┼─────────────────┤',
    '│ 2  │ a               │',
    '│    │ b               │',
    '└────┴─────────────────┘',
  ]);
});

test('values stack under their labels when the columns do not fit', () => {
  assert.deepEqual(draw(['| name | purpose |', '|-|-|', '| read_file | reads a file |', '| grep | searches |'], 16), [
    ...['name', '  read_file', 'purpose', '  reads a file'],
    '────────────────',
    ...['name', '  grep', 'purpose', '  searches'],
  ]);
});

test('a pipe in a cell loses no text, escaped or not', () => {
  assert.deepEqual(draw(['| a | b |', '|-|-|', '| `x | y` | 1 |', '| x \\| y | 2 |', '| x | 3|4 |'], 40).slice(3, 6), [
    '│ x | y │ 1   │',
    '│ x | y │ 2   │',
    '│ x     │ 3|4 │',
  ]);
});

test('a table inside a fence stays source', () => {
  const source = ['```', '| a | b |', '|---|---|', '```'];
  assert.deepEqual(draw(source, 40), source);
});

for (const [name, Addon] of [
  ['Unicode 11', unicode11Addon.Unicode11Addon],
  ['grapheme', graphemeAddon.UnicodeGraphemesAddon],
] as const) {
  test(`borders and text after emoji line up in a terminal with ${name} widths`, async () => {
    const body = ['한', '⚠️', '👩‍💻', '🇰🇷', '🌱', '1️⃣'].map((symbol) => `> | ${symbol}x | ${symbol} |`);
    const rows = renderMarkdown(['> | abc | de |', '> |-|-|', ...body].join('\n'), 40, {
      firstPrefix: '◆ ',
      restPrefix: '  ',
    });
    const terminal = new xterm.Terminal({ cols: 40, rows: 20, allowProposedApi: true });
    terminal.loadAddon(new Addon());
    if (name === 'Unicode 11') terminal.unicode.activeVersion = '11';
    // Each row is drawn over old text, none of which may show through.
    await new Promise<void>((done) =>
      terminal.write(rows.map((row) => `${'x'.repeat(16)}\r${row}`).join('\r\n'), done),
    );
    for (let y = 3; y < 3 + body.length; y++) {
      const cells = Array.from({ length: 40 }, (_, x) => terminal.buffer.active.getLine(y)!.getCell(x)!.getChars());
      assert.deepEqual(
        cells.flatMap((cell, x) => (cell === '│' || cell === 'x' ? x : [])),
        [2, 4, 8, 10, 15],
        rows[y],
      );
    }
  });
}
