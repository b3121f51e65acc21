import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { appendRecord, readLastRecords, readRecords } from './jsonl.ts';

test('wherever a log is torn, the whole records before it and the next one are read', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'snowpea-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'log.jsonl');
  const records = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }, { noNullPrototype: true }));
  const property = fc.asyncProperty(
    records,
    fc.nat(),
    fc.nat(3),
    fc.constantFrom('\n', '\r\n'),
    async (written, at, nuls, end) => {
      const lines = written.map((record) => JSON.stringify(record));
      const bytes = Buffer.from(lines.join(end));
      const kept = bytes.subarray(0, at % (bytes.length + 1));
      writeFileSync(path, Buffer.concat([kept, Buffer.alloc(nuls)]));
      appendRecord(path, { text: 'next' });

      const whole = written.filter((_, index) => Buffer.byteLength(lines.slice(0, index + 1).join(end)) <= kept.length);
      const read: object[] = [];
      await readRecords(path, (record) => read.push(record));
      assert.deepEqual(read, [...whole, { text: 'next' }]);
      assert.deepEqual(readLastRecords(path, 1 << 20).records, read);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 200 });
});
