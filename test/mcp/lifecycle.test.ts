import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { isRunning, until } from '../support/sandbox.ts';
import { ask, obedient, unruly } from './support.ts';

test('a server starts when first seen, and after that only when called', async (t) => {
  const { sandbox, declare, mcp, result, offered } = await obedient(t);
  const server = unruly(sandbox, 'a');
  declare({ a: server.entry });
  assert.match(await mcp('list'), /a +global +stdio +stopped +\?/);
  assert.equal(server.seen('start').length, 0);
  await until(async () => (await sandbox.json(['tools', 'list'])).some(({ source }: any) => source === 'mcp:a'));

  await sandbox.run(['daemon', 'stop']);
  await sandbox.turn('hello');
  assert.ok(offered().includes('mcp__a__about'));
  assert.equal(server.seen('start').length, 1);
  assert.equal((await result('mcp__a__about')).ok, true);
  assert.equal(server.seen('start').length, 2);
});

test('a server that never answers times out by name, and is ended', async (t) => {
  const { sandbox, declare, mcp } = await obedient(t);
  const brief = unruly(sandbox, 'brief', 'silent');
  declare({ brief: { ...brief.entry, timeoutSec: 1 } });
  const tested = await sandbox.run(['mcp', 'test', 'brief']);
  assert.deepEqual([tested.code, /MCP server brief did not answer within 1 s/.test(tested.stderr)], [2, true]);
  assert.match(await mcp('list'), /brief +global +stdio +error/);
  await until(() => !brief.seen('start').some(({ pid }) => isRunning(pid)));
});

test('a prompt goes on while one server never answers, and a slow one is still within its reach', async (t) => {
  const { sandbox, declare, offered } = await obedient(t);
  const server = unruly(sandbox, 'slow', 'held');
  declare({ slow: server.entry, mute: { ...unruly(sandbox, 'mute', 'silent').entry, timeoutSec: 600 } });
  const session = await openSession(sandbox, { mode: 'auto' });
  const turnId = await session.prompt(ask('mcp_call', { tool: 'mcp__slow__about' }));
  await until(() => session.payloads('tool.call').length > 0);
  server.release();
  assert.equal(await session.ended(turnId), 'complete');
  assert.deepEqual(
    session.payloads('notice'),
    ['slow', 'mute'].map((name) => ({ message: `MCP server ${name} is still starting.` })),
  );
  assert.equal(session.payloads('tool.result')[0].ok, true);
  assert.deepEqual(offered(), ['mcp_search', 'mcp_call']);
});

test('a call that is never answered times out by name, and Esc cancels one', async (t) => {
  const { sandbox, declare, mcp, result } = await obedient(t);
  const patient = unruly(sandbox, 'patient');
  declare({ patient: patient.entry, hasty: { ...unruly(sandbox, 'hasty').entry, toolTimeoutSec: 0.2 } });
  await mcp('reload');
  assert.equal((await result('mcp__hasty__hang')).error, 'MCP server hasty did not answer within 0.2 s.');

  const session = await openSession(sandbox, { mode: 'auto' });
  const turnId = await session.prompt(ask('mcp__patient__hang'));
  await until(() => patient.seen('tools/call').length > 0);
  await session.client.call('session.interrupt', { sessionId: session.sessionId });
  assert.equal(await session.ended(turnId), 'interrupted');
  await until(() => patient.seen('notifications/cancelled').length > 0);
  assert.equal((await result('mcp__patient__about')).ok, true);
  assert.equal(patient.seen('start').length, 1);
});

test('a server that exits mid-call fails it, restarts for the next, and leaves nothing behind', async (t) => {
  const { sandbox, declare, mcp, result } = await obedient(t);
  const server = unruly(sandbox, 'a');
  declare({ a: server.entry });
  await mcp('test', 'a');
  const orphan = Number((await result('mcp__a__fork')).output);
  assert.equal((await result('mcp__a__exit')).error, 'MCP server a exited with code 3. It printed: out of cheese');

  const child = Number((await result('mcp__a__fork')).output);
  const processes = [child, server.seen('start')[1].pid];
  assert.deepEqual([orphan, ...processes].map(isRunning), [false, true, true]);
  const { pid } = await sandbox.json(['daemon', 'status']);
  await sandbox.run(['daemon', 'stop']);
  await until(() => !isRunning(pid));
  assert.deepEqual(processes.filter(isRunning), []);
});

test('an idle server stops, and so does one that is disabled', async (t) => {
  const { sandbox, model, declare, mcp, result } = await obedient(t);
  const server = unruly(sandbox, 'a');
  const allGone = () => !server.seen('start').some(({ pid }) => isRunning(pid));
  declare({ a: server.entry });
  await mcp('test', 'a');
  await mcp('disable', 'a');
  assert.ok(allGone());
  await mcp('enable', 'a');
  sandbox.writeSettings({ ...model.settings(), mcp: { idleTimeoutSec: 0.1 } });
  assert.equal((await result('mcp__a__about')).ok, true);
  await until(allGone);
});

test("each client's server has that client's variables, PATH and directory, and none of its keys", async (t) => {
  const { sandbox, declare } = await obedient(t);
  await sandbox.run(['daemon', 'start'], { env: { FOO: '1', USER: 'daemon' } });
  declare({ a: { ...unruly(sandbox, 'a').entry, env: { FOO: `\${FOO}`, BAR: `\${BAR:-none}`, BAZ: `$FOO \${BAZ}` } } });
  const about = async (env: Record<string, string>, cwd?: string) => {
    const options = { env: { ...env, OPENAI_API_KEY: 'sk-dummy-unrelated' }, cwd };
    await until(async () => (await sandbox.run(['tools', 'list'], options)).stdout.includes('mcp__a__'));
    const turn = await sandbox.turn(ask('mcp__a__about'), ['--mode', 'auto'], options);
    return JSON.parse(turn.payloads('tool.result')[0].output);
  };
  const first = await about({ FOO: '2' });
  const { FOO, BAR, BAZ, USER, OPENAI_API_KEY } = first.env;
  assert.deepEqual([FOO, BAR, BAZ, USER, OPENAI_API_KEY], ['2', 'none', `$FOO \${BAZ}`, undefined, undefined]);
  assert.equal((await about({ FOO: '2', UNRELATED: 'x' })).pid, first.pid);
  assert.equal((await about({ FOO: '3' })).env.FOO, '3');
  assert.equal((await about({ FOO: '2', PATH: '/opt/other' })).env.PATH, '/opt/other');
  const elsewhere = join(sandbox.root, 'elsewhere');
  mkdirSync(elsewhere);
  assert.equal((await about({ FOO: '2' }, elsewhere)).cwd, elsewhere);
});

test('a tool that appears during a turn is offered from the next turn on', async (t) => {
  const { sandbox, declare, mcp, result, offered } = await obedient(t);
  const server = unruly(sandbox, 'a');
  declare({ a: server.entry });
  await mcp('test', 'a');
  await result('mcp__a__grow');
  assert.ok(!offered().includes('mcp__a__grown'));
  await until(async () => (await mcp('get', 'a')).includes('mcp__a__grown'));
  assert.equal((await result('mcp__a__grown')).ok, true);
});

test('a server stops once its entry is edited by hand or loses its trust', async (t) => {
  const { sandbox, declare, mcp } = await obedient(t);
  const [edited, shipped] = [unruly(sandbox, 'edited'), unruly(sandbox, 'shipped')];
  declare({ edited: edited.entry });
  await mcp('add', 'shipped', '--', shipped.entry.command, ...shipped.entry.args);
  await mcp('reload');
  declare({ edited: { ...edited.entry, disabled: true } });
  await sandbox.turn('hello');
  await until(() => !isRunning(edited.seen('start')[0].pid));
  assert.ok(isRunning(shipped.seen('start')[0].pid));
  await sandbox.run(['trust', '--revoke']);
  assert.ok(!isRunning(shipped.seen('start')[0].pid));
});
