import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isRunning, type Sandbox, until } from '../support/sandbox.ts';
import { shell } from '../support/scripted.ts';
import { toolSession } from '../support/tool-session.ts';

const pidIn = (sandbox: Sandbox, name: string) =>
  until(() => existsSync(join(sandbox.project, name)) && Number(sandbox.read(name)));

test('output comes in order and cleaned, with the exit code', async (t) => {
  const { use } = await toolSession(t);
  const command = String.raw`echo one; echo two > /dev/stderr; printf '\033[31m10%%\r100%%\033[0m\n'; exit 3`;
  const { ok, output, error } = await use('shell', { command });
  assert.deepEqual([ok, output, error], [false, 'one\ntwo\n100%', 'Exit code 3.']);
});

for (const child of ['sleep 300', '(while :; do echo tick; sleep 0.05; done)']) {
  test(`a command returns while its child runs on, tracked and stoppable: ${child}`, async (t) => {
    const { sandbox, session, use } = await toolSession(t);
    assert.match(
      (await use('shell', { command: `${child} & echo $! > pid; echo ok` })).output,
      /^ok$.*background as p1/ms,
    );
    const pid = await pidIn(sandbox, 'pid');
    assert.ok(isRunning(pid));
    assert.match((await use('process_list')).output, /^p1 Running/);
    assert.equal((await use('process_kill', { id: 'p1' })).ok, true);
    await until(() => !isRunning(pid) && session.payloads('processes.changed').at(-1).running === 0);
  });
}

test('background commands end with their session', async (t) => {
  const { sandbox, session, use } = await toolSession(t);
  await use('shell', { command: 'echo $$ > pid; exec sleep 300', background: true });
  const pid = await pidIn(sandbox, 'pid');
  session.client.close();
  await until(() => !isRunning(pid));
});

test('nothing waits for a keyboard, a pager or an editor', async (t) => {
  const { use } = await toolSession(t);
  const git = 'git -c user.name=t -c user.email=t@example.com';
  const run = (command: string) => use('shell', { command, timeout: 20 });
  assert.equal((await run('cat')).ok, true);
  assert.match((await run('read x </dev/tty')).error, /^Exit code/);
  assert.match((await run(`git init -q; EDITOR=vi ${git} commit --allow-empty`)).error, /^Exit code/);
  assert.match((await run(`${git} commit -qm first --allow-empty; git -c core.pager=less log`)).output, /first/);
});

for (const how of ['interrupt', 'timeout']) {
  test(`${how} ends every descendant, even one that ignores TERM or left the group`, async (t) => {
    const { sandbox, session, attempt } = await toolSession(t);
    const command = `trap '' TERM; echo partial; (setsid sh -c 'echo $$ > away; exec sleep 300' &); sh -c 'echo $$ > pid; exec sleep 300' | cat`;
    const turn = attempt({ calls: [{ name: 'shell', args: { command, timeout: how === 'timeout' ? 2 : 120 } }] });
    const pids = [await pidIn(sandbox, 'pid'), await pidIn(sandbox, 'away')];
    if (how === 'interrupt') await session.client.call('session.interrupt', { sessionId: session.sessionId });
    await turn;
    const [{ output, error }] = session.payloads('tool.result');
    assert.match(output, /^partial/);
    assert.match(error, how === 'timeout' ? /Timed out after 2 s/ : /Interrupted/);
    await until(() => !pids.some(isRunning));
  });
}

test('a gigabyte of output, or one 50 MB line, gives head, tail and the omitted size in little memory', async (t) => {
  const { sandbox, session, attempt, use } = await toolSession(t);
  const { pid } = await sandbox.json(['daemon', 'status']);
  const peakMb = () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
  await attempt(shell('true'));
  const before = process.platform === 'linux' ? peakMb() : 0;
  for (const [flood, size] of [
    ['yes | head -c 1000000000', /1000\.0 MB omitted/],
    ['head -c 50000000 /dev/zero | tr "\\0" x', /50\.0 MB omitted/],
  ] as const) {
    const { output } = await use('shell', { command: `echo START; ${flood}; echo END` });
    assert.match(output, /^START.*END$/s);
    assert.match(output, size);
    assert.ok(output.length <= 20_000);
  }
  if (process.platform === 'linux') assert.ok(peakMb() - before < 100);

  const saved = /in (\S+\.log)\]/.exec((await use('shell', { command: 'seq 100000' })).output)![1];
  await session.turn('/plan');
  assert.match((await use('read_file', { path: saved, offset: 50_000, limit: 1 })).output, /^50000\t50000/);
});
