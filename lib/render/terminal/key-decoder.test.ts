import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { KeyDecoder } from './key-decoder.ts';

const KNOWN: [bytes: string, name: string, text?: string][] = [
  ['a', 'text', 'a'],
  ['한', 'text', '한'],
  ['🌱', 'text', '🌱'],
  ['\r', 'enter'],
  ['\n', 'ctrl+j'],
  ['\x7f', 'backspace'],
  ['\x03', 'ctrl+c'],
  ['\x1f', 'ctrl+_'],
  ['\x1b\r', 'alt+enter'],
  ['\x1bb', 'alt+b'],
  ['\x1b\x7f', 'alt+backspace'],
  ['\x1b[A', 'up'],
  ['\x1bOB', 'down'],
  ['\x1b[1;5D', 'ctrl+left'],
  ['\x1b\x1b[C', 'alt+right'],
  ['\x1b[Z', 'shift+tab'],
  ['\x1b[3~', 'delete'],
  ['\x1bOP', 'f1'],
  ['\x1b[11~', 'f1'],
  ['\x1b[[A', 'f1'],
  ['\x1b[13;2u', 'shift+enter'],
  ['\x1b[27;2;13~', 'shift+enter'],
  ['\x1b[9;2u', 'shift+tab'],
  ['\x1b[27u', 'escape'],
  ['\x1b[99;5u', 'ctrl+c'],
  ['\x1b[99;197u', 'ctrl+c'],
  ['\x1b[45;6u', 'ctrl+-'],
  ['\x1b[27;6;95~', 'ctrl+_'],
  ['\x1b[27;2;65~', 'text', 'A'],
  ['\x1b[32;2u', 'text', ' '],
  ['\x1b[57414u', 'enter'],
  ['\x1b[57400u', 'text', '1'],
  ['\x1b[<64;10;5M', 'wheelup'],
  ['\x1b[Ma!!', 'wheeldown'],
  ['\x1b[O', 'blur'],
  ['\x1b[>0;276;0c', 'identity', '0;276;0'],
  ['\x1b[200~a\r\n\x1b[A\x1b[20b\x1b[201~', 'paste', 'a\r\n\x1b[A\x1b[20b'],
];
const options = { seed: 1, numRuns: 500 };

function decode(...chunks: string[]) {
  const decoder = new KeyDecoder();
  return [...chunks.flatMap((chunk) => decoder.push(chunk)), ...decoder.expire()];
}

test('every encoding of a key gives its name', () => {
  for (const [bytes, name, text = ''] of KNOWN)
    assert.deepEqual(decode(bytes), [{ name, text }], JSON.stringify(bytes));
});

test('keys decode the same however the input is split', () => {
  const piece = fc.constantFrom(...KNOWN.map(([bytes]) => bytes), ...'\x1b[]O1;~M\\\x07', '\x1b[200~', '\x1b[201~');
  fc.assert(
    fc.property(fc.array(piece), fc.infiniteStream(fc.boolean()), (pieces, cuts) => {
      const chunks = [''];
      for (const character of pieces.join('')) chunks.push((cuts.next().value ? '' : chunks.pop()) + character);
      assert.deepEqual(decode(...chunks), decode(pieces.join('')));
    }),
    options,
  );
});

const unknownSequence = fc.oneof(
  fc.stringMatching(/^[?>=][0-9;:]{0,12}\$?[@-~]$/).map((body) => `\x1b[${body}`),
  fc.stringMatching(/^[0-9;]{1,12}[@-t]$/).map((body) => `\x1b[${body}`),
  fc
    .tuple(fc.constantFrom(...']P_'), fc.string(), fc.constantFrom('\x07', '\x1b\\'))
    .map((parts) => `\x1b${parts.join('')}`),
);
const typed = (keys: { name: string; text: string }[]) =>
  keys.map(({ name, text }) => (name === 'text' ? text : '')).join('');

test('an unknown sequence never becomes text, whole or cut short', () => {
  fc.assert(
    fc.property(unknownSequence, fc.nat(), (sequence, cut) => {
      assert.equal(typed(decode(`a${sequence}b`)), 'ab');
      assert.equal(typed(decode(sequence.slice(0, cut % sequence.length))), '');
    }),
    options,
  );
});

test('a lone ESC becomes Escape only after a wait, and its late remainder is not text', () => {
  const decoder = new KeyDecoder();
  assert.deepEqual(decoder.push('\x1b'), []);
  assert.ok(decoder.waitMs);
  assert.deepEqual(decoder.expire(), [{ name: 'escape', text: '' }]);
  assert.equal(typed(decoder.push('[<64;1;1M')), '');
  assert.equal(decoder.waitMs, undefined);
});

test('Ctrl+C gets through an unfinished sequence', () => {
  for (const start of ['\x1b[1;', '\x1b]11;rgb']) assert.equal(decode(`${start}\x03`)[0]?.name, 'ctrl+c');
});
