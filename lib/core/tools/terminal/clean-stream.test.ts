import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { CleanStream } from './clean-stream.ts';

const KEY = 'sk-0123456789';
const pieces = fc.constantFrom('text', '한', '\n', '\r\n', '\r', '\x1b[31m', '\x1b]0;title\x07', '\x1b[1G', '\0', KEY);

function cleaned(chunks: string[]) {
  const stream = new CleanStream((text) => text.replaceAll(KEY, '[key]'));
  return chunks.map((chunk) => stream.push(chunk)).join('') + stream.end();
}

test('output is cleaned and masked the same wherever its chunks end', () => {
  const property = fc.property(fc.array(pieces, { maxLength: 30 }), fc.integer({ min: 1, max: 9 }), (parts, size) => {
    const whole = parts.join('');
    const result = cleaned(whole.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []);
    assert.equal(result, cleaned([whole]));
    assert.doesNotMatch(result, /[\0\r\x1b]|sk-/);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test('a key is masked where an endless line is passed on in pieces', () => {
  const line = `${KEY} `.repeat(30_000);
  assert.ok(cleaned(line.match(/.{1,5003}/g)!) === '[key] '.repeat(30_000));
});
