import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { toolSession } from '../support/tool-session.ts';

test('an edit keeps the byte order mark, each line ending and bytes that are not UTF-8', async (t) => {
  const cases: [Buffer, string, string, Buffer][] = [
    [Buffer.from('\ufeffa\r\nb\r\nc\n'), 'a\nb', 'x\ny', Buffer.from('\ufeffx\r\ny\r\nc\n')],
    [Buffer.from('caf\xe9\nold\n', 'latin1'), 'old', 'new', Buffer.from('caf\xe9\nnew\n', 'latin1')],
    [Buffer.from('\ufeff한\r\nold', 'utf16le'), 'old', '글\n!', Buffer.from('\ufeff한\r\n글\r\n!', 'utf16le')],
  ];
  const { sandbox, use } = await toolSession(t);
  for (const [before, old, replacement, after] of cases) {
    sandbox.write('file', before);
    assert.equal((await use('edit_file', { path: 'file', old, new: replacement })).error, null);
    assert.deepEqual(readFileSync(join(sandbox.project, 'file')), after);
  }
});

test('a read keeps tabs, and an edit that spells one as spaces fails showing the real line', async (t) => {
  const Makefile = 'all:\n\tcc main.c\n';
  const { sandbox, use } = await toolSession(t, { files: { Makefile } });
  assert.equal((await use('read_file', { path: 'Makefile' })).output, '1\tall:\n2\t\tcc main.c');
  const { ok, output } = await use('edit_file', { path: 'Makefile', old: '    cc main.c', new: '    cc -O2 main.c' });
  assert.equal(ok, false);
  assert.match(output, /2\t\tcc main\.c/);
  assert.equal(sandbox.read('Makefile'), Makefile);
});

test('replacement text is literal, and an ambiguous edit names its lines', async (t) => {
  const { sandbox, use } = await toolSession(t, { files: { a: 'one\nx\nx\n' } });
  const dollars = "$& $$ $1 $'";
  assert.match((await use('edit_file', { path: 'a', old: 'x', new: 'y' })).error, /lines 2, 3/);
  await use('edit_file', { path: 'a', old: 'one', new: dollars });
  await use('edit_file', { path: 'a', old: 'x', new: dollars, replaceAll: true });
  assert.equal(sandbox.read('a'), `${dollars}\n`.repeat(3));
});

test('an edit through a link keeps the link, the hard link and the mode', async (t) => {
  const { sandbox, use } = await toolSession(t, { files: { 'run.sh': 'echo old\n' } });
  const at = (name: string) => join(sandbox.project, name);
  chmodSync(at('run.sh'), 0o755);
  symlinkSync('run.sh', at('soft'));
  linkSync(at('run.sh'), at('hard'));
  await use('edit_file', { path: 'soft', old: 'old', new: 'new' });
  assert.deepEqual(['run.sh', 'soft', 'hard'].map(sandbox.read), Array(3).fill('echo new\n'));
  assert.ok(lstatSync(at('soft')).isSymbolicLink());
  assert.equal(statSync(at('run.sh')).mode & 0o777, 0o755);
});

test('a file is overwritten only as the model last saw it', async (t) => {
  const { sandbox, use } = await toolSession(t, { files: { a: 'first\r\n' } });
  const overwrite = () => use('write_file', { path: 'a', content: 'model\n' });
  assert.match((await overwrite()).error, /Read it/);
  await use('read_file', { path: 'a' });
  sandbox.write('a', 'users\r\n');
  assert.match((await overwrite()).error, /changed since you read it/);
  assert.equal(sandbox.read('a'), 'users\r\n');
  await use('read_file', { path: 'a' });
  utimesSync(join(sandbox.project, 'a'), 1, 1);
  assert.equal((await overwrite()).error, null);
  assert.equal(sandbox.read('a'), 'model\r\n');
});

test('the mask never replaces a real key', async (t) => {
  const key = 'sk-real-0123456789';
  const { sandbox, use } = await toolSession(t, { key, files: { conf: `key=${key}\nport=1\n` } });
  assert.match((await use('read_file', { path: 'conf' })).output, /key=\[masked key\]/);
  assert.equal((await use('write_file', { path: 'conf', content: 'key=[masked key]\nport=2\n' })).ok, false);
  await use('edit_file', { path: 'conf', old: 'port=1', new: 'port=2' });
  assert.equal(sandbox.read('conf'), `key=${key}\nport=2\n`);
});

test('a new file gets its folders and a patch from /dev/null', async (t) => {
  const { session, use } = await toolSession(t);
  await use('write_file', { path: 'docs/한 글.md', content: 'hi\n' });
  const [{ path, patch }] = session.payloads('diff');
  assert.equal(path, 'docs/한 글.md');
  assert.match(patch, /^--- \/dev\/null\n.*\n\+hi$/ms);
  assert.equal((await use('list_dir')).output, 'docs/');
});

test('reads come in pages, and what is not text is named instead of read', async (t) => {
  const long = Array.from({ length: 5000 }, (_, index) => `line ${index + 1}`).join('\n');
  const files = { long, 'data.bin': Buffer.from([1, 0, 2]), 'minified.js': 'x'.repeat(1e6), 'src/index.ts': '' };
  const { sandbox, use } = await toolSession(t, { files });
  execFileSync('mkfifo', [join(sandbox.project, 'pipe')]);
  const read = (path: string, page = {}) => use('read_file', { path, ...page });
  assert.equal(
    (await read('long', { offset: 10, limit: 1 })).output,
    '10\tline 10\n[Lines 10-10 of 5000. Continue with offset=11.]',
  );
  assert.ok((await read('long')).output.length <= 20_000);
  assert.match((await read('minified.js')).output, /line of 1000000 characters cut/);
  assert.match((await read('data.bin')).error, /binary/);
  assert.match((await read('pipe')).error, /pipe, socket or device/);
  assert.match((await read('src')).error, /list_dir/);
  assert.match((await read('src/indx.ts')).error, /Did you mean src\/index\.ts/);
});
