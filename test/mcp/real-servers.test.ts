import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { until } from '../support/sandbox.ts';
import { ask, everythingOverHttp, fixture, obedient, realServer } from './support.ts';

for (const transport of ['stdio', 'streamableHttp', 'sse'] as const) {
  test(`server-everything over ${transport} is added, tested, called, disabled and removed`, async (t) => {
    const { sandbox, mcp, result, offered } = await obedient(t);
    const target =
      transport === 'stdio'
        ? ['--', 'node', realServer('everything'), 'stdio']
        : ['--url', (await everythingOverHttp(t, transport)).url];
    await mcp('add', 'all', ...target);
    assert.match(await mcp('test', 'all'), /works, and offers 13 tools.*mcp__all__echo +read/s);
    assert.equal((await result('mcp__all__echo', { message: '한글 🌱' })).output, 'Echo: 한글 🌱');
    assert.equal(offered().length, 13);

    await mcp('disable', 'all');
    assert.match((await result('mcp__all__echo', { message: 'x' })).error, /There is no tool/);
    assert.match(await mcp('list'), /all +project +\w+ +disabled/);
    await mcp('remove', 'all');
    assert.deepEqual(JSON.parse(sandbox.read('.mcp.json')), { mcpServers: {} });
  });
}

test('server-filesystem reads in plan mode, and writes only with approval or in auto mode', async (t) => {
  const { sandbox, result, offered } = await obedient(t, { files: { 'a.txt': 'peas' }, vendor: 'anthropic' });
  const command = async (line: string) => (await sandbox.turn(line)).payloads('message.done')[0].text;
  assert.match(await command(`/mcp add files -- node "${realServer('filesystem')}" .`), /Added MCP server files/);
  assert.match(await command('/mcp test files'), /offers 14 tools/);

  const read = await sandbox.turn(ask('mcp__files__read_text_file', { path: 'a.txt' }), ['--mode', 'plan']);
  assert.equal(read.payloads('tool.result')[0].output, 'peas');
  const write = { path: 'b.txt', content: 'pods' };
  for (const [mode, code] of [
    ['plan', 'mode_denied'],
    ['accept', 'approval_denied'],
  ]) {
    const denied = await sandbox.turn(ask('mcp__files__write_file', write), ['--mode', mode!]);
    assert.deepEqual([denied.code, denied.payloads('error')[0].code], [4, code]);
  }
  assert.equal(existsSync(join(sandbox.project, 'b.txt')), false);
  await result('mcp__files__write_file', write);
  assert.equal(sandbox.read('b.txt'), 'pods');

  await command('/mcp disable files');
  await sandbox.turn('hello');
  assert.deepEqual(offered(), []);
  await command('/mcp remove files');
  assert.match(await command('/mcp'), /No MCP servers/);
});

test("a server's prompts are slash commands, and its images reach a model that can see", async (t) => {
  const { sandbox, model, mcp, declare } = await obedient(t, { vendor: 'anthropic' });
  declare({ all: { command: 'node', args: [realServer('everything'), 'stdio'] } });
  await mcp('test', 'all');
  const listed = (await sandbox.json(['commands', 'list'])).find(({ name }: any) => name === 'mcp__all__args-prompt');
  assert.equal(listed.argsSchema, '<city> [state]');
  await sandbox.turn('/mcp__all__args-prompt "New Ulm" Minnesota');
  assert.match(JSON.stringify(model.requests[0]!.messages), /weather in New Ulm, Minnesota/);
  assert.match((await sandbox.turn('/mcp__all__args-prompt')).payloads('error')[0].message, /Usage: .*<city>/);

  await sandbox.turn(ask('mcp__all__get-tiny-image'), ['--provider', 'anthropic:claude-haiku-4-5']);
  assert.deepEqual(
    model.requests.at(-1)!.messages.flatMap(({ media }) => media ?? []),
    ['image/png'],
  );
});

for (const transport of ['streamableHttp', 'sse'] as const) {
  test(`a ${transport} server that dies fails its call, and works again after a restart`, async (t) => {
    const { sandbox, mcp, result } = await obedient(t);
    const first = await everythingOverHttp(t, transport);
    await mcp('add', 'all', '--url', first.url);
    await mcp('test', 'all');
    const session = await openSession(sandbox, { mode: 'auto' });
    const turnId = await session.prompt(
      ask('mcp__all__trigger-long-running-operation', { duration: 600, steps: 6000 }),
    );
    await until(() => session.payloads('tool.progress').length > 0);
    first.child.kill('SIGKILL');
    await Promise.all([once(first.child, 'exit'), session.ended(turnId)]);
    assert.match(session.payloads('tool.result')[0].error, /^MCP server all failed: .*onnection/);
    assert.match((await result('mcp__all__echo', { message: 'x' })).error, /^MCP server all .*ECONNREFUSED/);

    await everythingOverHttp(t, transport, first.port);
    assert.equal((await result('mcp__all__echo', { message: 'back' })).output, 'Echo: back');
  });
}

test('a program that speaks only the 2026-07-28 revision works', async (t) => {
  const { mcp, result } = await obedient(t);
  await mcp('add', 'new', '--', 'node', fixture('current-server.js'));
  await mcp('test', 'new');
  assert.equal((await result('mcp__new__greet', { who: 'pea' })).output, 'Hello, pea');
});
