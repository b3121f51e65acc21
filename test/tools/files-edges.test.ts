import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { createWorkbench, KEY } from './workbench.ts';

const numbered = (count, word = 'line') => Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join('');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('following the pages of a file shows each line once, within the output limit', async (t) => {
  const { call } = createWorkbench(t, { a: numbered(5000, '한글🌱') });
  const lines: string[] = [];
  for (let offset: string | undefined = '1'; offset; ) {
    const { output } = await call('read_file', { path: 'a', offset });
    assert.ok(output.length <= 20_000);
    lines.push(...output.split('\n').filter((line) => !line.startsWith('[')));
    offset = /offset=(\d+)/.exec(output)?.[1];
  }
  assert.deepEqual(
    lines,
    Array.from({ length: 5000 }, (_, i) => `${i + 1}\t한글🌱 ${i + 1}`),
  );
  assert.match((await call('read_file', { path: 'a', offset: 5001 })).error, /ends at line 5000/);
});

test('a huge line is cut without showing part of a key, and the next line follows', async (t) => {
  const { call } = createWorkbench(t, { a: `${'x'.repeat(1990)}${KEY}${'y'.repeat(17e6)}\nnext\n` });
  assert.match((await call('read_file', { path: 'a' })).output, /^1\tx+\[masked ke… \[line of \d+ .*\n2\tnext$/);
});

test('UTF-16 in either byte order is read, edited and overwritten as such', async (t) => {
  for (const encode of [utf16, (text) => utf16(text).swap16()]) {
    const { call, bytes } = createWorkbench(t, { a: encode('한\r\nb\r\n') });
    assert.equal((await call('read_file', { path: 'a' })).output, '1\t한\n2\tb');
    await call('edit_file', { path: 'a', old: 'b', new: '🌱\nc' });
    assert.deepEqual(bytes('a'), encode('한\r\n🌱\r\nc\r\n'));
    await call('write_file', { path: 'a', content: 'z\n' });
    assert.deepEqual(bytes('a'), encode('z\r\n'));
  }
});

test('a file that is not UTF-8 takes no text that would mix encodings', async (t) => {
  const original = Buffer.from('caf\xe9\nb\n', 'latin1');
  const { call, bytes } = createWorkbench(t, { a: original });
  await call('read_file', { path: 'a' });
  assert.match((await call('edit_file', { path: 'a', old: 'b', new: 'é' })).error, /not UTF-8/);
  assert.match((await call('write_file', { path: 'a', content: 'caf\ufffd\n' })).error, /not UTF-8/);
  assert.deepEqual(bytes('a'), original);
});

test('an edit that is ambiguous names its lines, and one that misses quotes the nearest', async (t) => {
  const { call } = createWorkbench(t, { a: `${numbered(50)}const total = sum(items);\nx()\nx()\n` });
  assert.match((await call('edit_file', { path: 'a', old: 'x()', new: '' })).error, /lines 52, 53/);
  const { output } = await call('edit_file', { path: 'a', old: 'let total = sum(item);', new: '' });
  assert.match(output, /^51\tconst total = sum\(items\);$/m);
});

test('any edit changes what a plain replacement would, and its patch applies', async (t) => {
  const { call, write, read, seen } = createWorkbench(t);
  const text = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 20 }).map((list) => list.join(''));
  const plain = (content) => content.replaceAll('\r\n', '\n');
  const old = fc.constantFrom('a', '\n', 'a\n', '\nb', 'a\nb');
  const property = fc.asyncProperty(
    text('a', 'b', '한', '\n', '\r\n'),
    old,
    text('x', '\n'),
    async (before, old, next) => {
      fc.pre(plain(before).includes(old) && old !== next);
      write('f', before);
      assert.equal((await call('edit_file', { path: 'f', old, new: next, replaceAll: true })).error, '');
      assert.equal(plain(read('f')), plain(before).split(old).join(next));
      assert.equal(applyPatch(before, seen.patches.at(-1)!, { autoConvertLineEndings: false }), read('f'));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a new file and a huge rewrite both show a patch that applies', async (t) => {
  const { call, seen } = createWorkbench(t);
  const [first, second] = [numbered(20_000), `${numbered(20_000, 'row')}end`];
  for (const content of [first, second]) await call('write_file', { path: 'deep/a', content });
  assert.match(seen.patches[0], /^--- \/dev\/null\n\+\+\+ b\/deep\/a\n@@ -0,0 \+1,20000 @@/);
  assert.equal(applyPatch(first, seen.patches[1]), second);
});

test('editing a file does not count as having read it', async (t) => {
  const { call, read } = createWorkbench(t, { a: 'one two' });
  await call('edit_file', { path: 'a', old: 'one', new: '1' });
  assert.match((await call('write_file', { path: 'a', content: '' })).error, /Read it/);
  assert.equal(read('a'), '1 two');
});

test('a write that runs out of room leaves the old content, and no half of a new file', (t) => {
  const { project, read } = createWorkbench(t, { old: 'precious' });
  const script = `const { writeInPlace } = await import('./lib/core/backends/local-write.ts');
    for (const path of process.argv.slice(1)) await writeInPlace(path, Buffer.alloc(4e6)).catch((e) => console.log(e.code));`;
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', script];
  const limited = ['-c', 'ulimit -f 1000; exec "$@"', 'sh', ...node, `${project}/old`, `${project}/new`];
  assert.equal(spawnSync('/bin/sh', limited, { encoding: 'utf8', env: {} }).stdout, 'EFBIG\nEFBIG\n');
  assert.equal(read('old'), 'precious');
  assert.ok(!existsSync(`${project}/new`));
});
