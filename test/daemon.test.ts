import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { openSession } from './support/rpc.ts';
import { createSandbox, executable, isRunning, type Sandbox, until } from './support/sandbox.ts';
import { scripted, shell } from './support/scripted.ts';

const linuxRoot = process.platform === 'linux' && process.getuid?.() === 0;

test("each client's commands see that client's environment", async (t) => {
  const { sandbox } = await scripted(t, [shell('echo "$FOO-$ONLY_FIRST"; mine'), { text: 'ok' }]);
  await sandbox.run(['daemon', 'start'], { env: { FOO: '1', ONLY_FIRST: 'leaked' } });
  sandbox.write('../bin/mine', '#!/bin/sh\necho found\n');
  chmodSync(join(sandbox.root, 'bin/mine'), 0o755);
  const env = { FOO: '2', PATH: `${sandbox.root}/bin:${sandbox.env.PATH}` };
  const { payloads } = await sandbox.turn('go', ['--mode', 'auto'], { env });
  assert.equal(payloads('tool.result')[0].output.trim(), '2-\nfound');
});

test('racing clients end up with one daemon, also after a crash, and no other process is touched', async (t) => {
  const sandbox = createSandbox(t);
  const race = async () =>
    new Set((await Promise.all([1, 2, 3, 4, 5].map(() => sandbox.json(['daemon', 'start'])))).map(({ pid }) => pid));
  const [first, ...others] = await race();
  assert.deepEqual(others, []);
  process.kill(first, 'SIGKILL');
  await until(() => !isRunning(first));
  const bystander = spawn('sleep', ['300']);
  t.after(() => bystander.kill());
  writeFileSync(join(sandbox.home, 'run', 'daemon.pid'), `${bystander.pid}`);
  const [second, ...more] = await race();
  assert.deepEqual(more, []);
  assert.notEqual(second, first);
  await sandbox.run(['daemon', 'stop']);
  await until(() => !isRunning(second));
  assert.ok(isRunning(bystander.pid!));
});

test('another user cannot connect, and the daemon has no network socket', { skip: !linuxRoot }, async (t) => {
  const sandbox = createSandbox(t);
  const { socket, pid } = await sandbox.json(['daemon', 'start']);
  for (const folder of [sandbox.root, sandbox.userHome, sandbox.home]) chmodSync(folder, 0o755);
  const script = `process.setuid(65534); require('net').connect(process.argv[1], () => process.exit()).on('error', (e) => console.log(e.code))`;
  assert.equal(spawnSync(process.execPath, ['-e', script, socket], { encoding: 'utf8' }).stdout, 'EACCES\n');

  const inodes = readdirSync(`/proc/${pid}/fd`).flatMap(
    (fd) => /^socket:\[(\d+)/.exec(readlinkSync(`/proc/${pid}/fd/${fd}`))?.[1] ?? [],
  );
  const unixSockets = readFileSync(`/proc/${pid}/net/unix`, 'utf8').split(/\s+/);
  assert.ok(inodes.length > 0);
  assert.deepEqual(
    inodes.filter((inode) => !unixSockets.includes(inode)),
    [],
  );
});

test('a 200-character home works, and two of them do not share a daemon', async (t) => {
  const sandbox = createSandbox(t);
  const homes = ['a', 'b'].map((end) => ({ env: { SNOWPEA_HOME: join(sandbox.root, `${'h'.repeat(200)}${end}`) } }));
  const started = await Promise.all(homes.map((home) => sandbox.json(['daemon', 'start'], home)));
  const seen = await Promise.all(homes.map((home) => sandbox.json(['daemon', 'status'], home)));
  await Promise.all(homes.map((home) => sandbox.run(['daemon', 'stop'], home)));
  assert.deepEqual(
    seen.map(({ pid }) => pid),
    started.map(({ pid }) => pid),
  );
  assert.notEqual(seen[0].pid, seen[1].pid);
  assert.equal(statSync(dirname(seen[0].socket)).mode & 0o777, 0o700);
});

/** A copy of the product that calls itself 0.0.1. */
function olderBuild(sandbox: Sandbox) {
  const checkout = dirname(dirname(executable));
  const copy = join(sandbox.root, 'older');
  for (const folder of ['bin', 'dist']) cpSync(join(checkout, folder), join(copy, folder), { recursive: true });
  for (const bundle of ['launcher', 'cli', 'daemon']) {
    const file = join(copy, 'dist', `${bundle}.cjs`);
    const source = readFileSync(file, 'utf8').replace(/version: ?"[\d.]+",\s*id: ?"\w+"/, 'version:"0.0.1",id:"older"');
    writeFileSync(file, source.replace(/^.*/, '//older'));
  }
  return { executable: join(copy, 'bin', 'snowpea.js') };
}

test('an idle daemon of another build is replaced; a busy one is kept, with a notice', async (t) => {
  const sandbox = createSandbox(t);
  const older = olderBuild(sandbox);
  const idle = await sandbox.json(['daemon', 'start'], older);
  assert.equal((await sandbox.json(['daemon', 'status'])).restartRequired, true);
  const current = await sandbox.json(['daemon', 'start']);
  assert.deepEqual([idle.version, current.restartRequired], ['0.0.1', false]);
  await until(() => !isRunning(idle.pid));

  await sandbox.run(['daemon', 'start'], older);
  const busy = await openSession({ ...sandbox, json: (args) => sandbox.json(args, older) });
  const { code, stderr } = await sandbox.run(['tools', 'list']);
  assert.equal(code, 0);
  assert.match(stderr, new RegExp(`0\\.0\\.1.*${current.version}`));
  assert.equal(await busy.ended(await busy.prompt('/tools')), 'complete');
});

test('the daemon says why it stays, and exits once idle', async (t) => {
  const sandbox = createSandbox(t);
  assert.equal((await sandbox.run(['daemon', 'status'])).code, 3);
  assert.match((await sandbox.json(['daemon', 'start'])).lifecycle.summary, /^will exit in (30|2\d)s$/);
  const session = await openSession(sandbox);
  const { pid, socket, counters, lifecycle } = await sandbox.json(['daemon', 'status']);
  assert.deepEqual(counters, { sessions: 1, jobs: 0, gateway_bindings: 0, named_agents: 0 });
  assert.deepEqual([lifecycle.willExit, lifecycle.summary], [false, 'will not exit: 1 session']);
  sandbox.writeSettings({ daemon: { idleTimeoutSec: 0.05 } });
  session.client.close();
  await until(() => !isRunning(pid));
  assert.equal(existsSync(socket), false);
});

test('malformed requests get errors, and the connection keeps working', async (t) => {
  const sandbox = createSandbox(t);
  const { client, socket, sessionId } = await openSession(sandbox);
  socket.write('not json\n[]\nnull\n{"id":"x","method":"constructor"}\n');
  await assert.rejects(client.call('session.prompt', { sessionId, text: 7 as any }), /text must be a string/);
  await assert.rejects(client.call('session.prompt', { sessionId: 's-other', text: 'hi' }), /has not opened/);
  assert.equal((await client.call('daemon.status', {})).counters.sessions, 1);
});

test('stopping the daemon ends the commands of its sessions', async (t) => {
  const { sandbox } = await scripted(t, [shell('echo $$ > pid; exec sleep 300')]);
  const { done } = sandbox.start(['-c', 'go', '--mode', 'auto']);
  const pid = await until(() => existsSync(join(sandbox.project, 'pid')) && Number(sandbox.read('pid')));
  await sandbox.run(['daemon', 'stop']);
  assert.equal(isRunning(pid), false);
  assert.equal((await done).code, 5);
});
