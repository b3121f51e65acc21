import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createEmulator } from '../../../test/support/emulator.ts';
import { textWidth, truncate } from '../width.ts';
import { FullScreen } from './full-screen.ts';
import { InlineScreen } from './inline-screen.ts';

const size = { width: 12, height: 8 };
const options = { seed: 1, numRuns: 60 };
const PIECES = [
  'a',
  'b',
  ' ',
  '한',
  '─',
  'e\u0301',
  'e',
  '🌱',
  '\x1b[1mab\x1b[22m',
  '\x1b[1ma\x1b[31mc\x1b[39m\x1b[22m',
];
const line = fc.array(fc.constantFrom(...PIECES), { maxLength: 16 }).map((pieces) => pieces.join(''));
// Frames draw on a small stock of rows, so that they share rows and the starts of rows.
const stock = fc
  .array(line, { minLength: 4, maxLength: 4 })
  .map((lines) => [...lines, ...lines.map((text) => `${text}b`), '']);
const picks = (minLength: number, maxLength: number) => fc.array(fc.nat(8), { minLength, maxLength });
/** At the end of a row, where the next frame's echo applies. */
const caretIn = (rows: string[], pick: number) => {
  const row = pick % rows.length;
  return { row, column: Math.min(textWidth(rows[row]!), size.width - 1) };
};
const emulate = () => createEmulator({ columns: size.width, rows: size.height });

/** Every cell's character and style, without the blank rows at the end. */
function cells({ term }: ReturnType<typeof emulate>) {
  const rows = Array.from({ length: term.buffer.active.length }, (_, row) =>
    Array.from({ length: size.width }, (_, column) => {
      const cell = term.buffer.active.getLine(row)!.getCell(column)!;
      return `${cell.getChars() || ' '}${cell.isBold() ? '*' : ''}${cell.isFgDefault() ? '' : '!'}`;
    })
      .join('')
      .trimEnd(),
  );
  return rows.join('\n').trimEnd();
}

test('inline, the changes of each frame give what printing everything would', async () => {
  const frame = fc.record({ finished: fc.oneof(picks(0, 2), picks(0, 12)), live: picks(1, 7), caret: fc.nat(6) });
  await fc.assert(
    fc.asyncProperty(stock, fc.array(frame, { maxLength: 8 }), async (lines, frames) => {
      const [diffed, printed, screen] = [emulate(), emulate(), new InlineScreen()];
      const history = ['$ history'];
      let rows: string[] = [];
      let bytes = '$ history\r\n';
      for (const { finished, live, caret } of frames) {
        const done = finished.map((pick) => lines[pick]!);
        rows = live.map((pick) => truncate(lines[pick]!, size.width));
        history.push(...done);
        bytes += screen.echo(PIECES[caret]!, size);
        bytes += screen.draw(done, { rows, caret: caretIn(rows, caret) }, size);
      }
      await Promise.all([diffed.write(bytes), printed.write([...history, ...rows].join('\r\n'))]);
      assert.equal(cells(diffed), cells(printed));
    }),
    { ...options, numRuns: 300 },
  );
});

test('full screen, the changes of each frame give what a full repaint would', async () => {
  const frame = fc.record({ top: fc.nat(6), bottom: picks(2, 2), caret: fc.nat(7) });
  await fc.assert(
    fc.asyncProperty(stock, picks(12, 12), fc.array(frame, { maxLength: 8 }), async (lines, page, frames) => {
      const [diffed, screen] = [emulate(), new FullScreen()];
      for (const { top, bottom, caret } of frames) {
        const rows = [...page.slice(top, top + 6), ...bottom].map((pick) => truncate(lines[pick]!, size.width));
        const printed = emulate();
        await diffed.write(screen.echo(PIECES[caret]!, size));
        const view = { rows, caret: caretIn(rows, caret) };
        await Promise.all([diffed.write(screen.draw(view, size, 6)), printed.write(rows.join('\r\n'))]);
        assert.equal(cells(diffed), cells(printed));
        assert.deepEqual(diffed.cursor(), view.caret);
      }
    }),
    options,
  );
});

test('appending a character writes only that character, and an unchanged frame nothing', () => {
  const screen = new InlineScreen();
  const draw = (text: string, column: number) =>
    screen.draw([], { rows: [text, 'status'], caret: { row: 0, column } }, size);
  draw('\x1b[32m>\x1b[39m a', 3);
  assert.equal(draw('\x1b[32m>\x1b[39m a한', 5), '한');
  assert.equal(draw('\x1b[32m>\x1b[39m a한', 5), '');
});

test('a line that scrolls out does not repaint the rows below it, in either layout', () => {
  const inline = new InlineScreen();
  inline.draw([], { rows: ['one', 'status'] }, size);
  assert.doesNotMatch(inline.draw(['one'], { rows: ['two', 'status'] }, size), /one|status/);
  const full = new FullScreen();
  const rows = (top: number) => [...Array.from({ length: 7 }, (_, row) => `${top + row} row`), 'status'];
  full.draw({ rows: rows(0) }, size, 7);
  assert.deepEqual(full.draw({ rows: rows(1) }, size, 7).match(/\d row|status/g), ['7 row']);
});
