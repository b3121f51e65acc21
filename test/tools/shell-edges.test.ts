import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { test } from 'node:test';
import { isRunning, until } from '../support/sandbox.ts';
import { createWorkbench, KEY } from './workbench.ts';

test('a child with a cleared environment that left the group and ignores TERM is still ended', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { shell, seen, controller } = createWorkbench(t);
  const result = shell(`env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 20' & wait`);
  const pid = await until(() => Number(seen.progress.at(-1)));
  controller.abort();
  await result;
  await until(() => !isRunning(pid), 'the child to end', 10_000);
});

test('a background command can be read later, and its end is announced', async (t) => {
  const { shell, call, write, seen } = createWorkbench(t);
  const { output } = await shell('until [ -e go ]; do sleep 0.02; done; echo later; exit 2', { background: true });
  write('go', '');
  await until(() => seen.running.at(-1) === 0);
  assert.deepEqual(seen.running, [1, 0]);
  assert.equal((await call('read_file', { path: / in (\S+)\]/.exec(output)![1] })).output, '1\tlater');
  assert.match((await call('process_list')).output, /^p1 Exit code 2.*later$/s);
});

test('another session sees a command only on request, and closing its own session ends it', async (t) => {
  const [owner, other] = [createWorkbench(t), createWorkbench(t)];
  const pid = Number.parseInt((await owner.shell('sleep 300 >/dev/null 2>&1 & echo $!')).output, 10);
  assert.doesNotMatch((await other.call('process_list')).output, /sleep/);
  assert.match((await other.call('process_list', { allSessions: true })).output, /sleep 300/);
  assert.match((await other.call('process_kill', { id: 'p1' })).error, /no background command/);
  assert.ok(isRunning(pid));
  await owner.context.workspace.close();
  assert.ok(!isRunning(pid));
});

test('long output is saved whole, private and masked', async (t) => {
  const { shell, read } = createWorkbench(t);
  const { output } = await shell(`yes '🌱 ${KEY}' | head -n 20000`);
  const path = / in (\S+)\]/.exec(output)![1];
  assert.ok(output.length <= 20_000 && output.isWellFormed());
  assert.equal(read(path), '🌱 [masked key]\n'.repeat(20_000));
  assert.equal(statSync(path).mode & 0o777, 0o600);
});
