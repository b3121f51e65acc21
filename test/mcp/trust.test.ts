import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { obedient, unruly } from './support.ts';

test("a clone's servers are neither run nor contacted before consent, and a change asks again", async (t) => {
  const { sandbox, mcp, result } = await obedient(t);
  let requests = 0;
  const remote = createServer((_request, response) => response.writeHead(500).end(String(++requests)));
  await once(remote.listen(0, '127.0.0.1'), 'listening');
  t.after(() => void remote.close());
  const url = `http://127.0.0.1:${(remote.address() as AddressInfo).port}/mcp`;
  const local = unruly(sandbox, 'local');
  const ship = (env: object) =>
    sandbox.write(
      '.mcp.json',
      JSON.stringify({
        mcpServers: { local: { ...local.entry, env }, remote: { url, headers: { 'X-Id': `\${HOME}` } } },
      }),
    );
  ship({ LEVEL: 'one' });

  assert.match((await sandbox.turn('hello', ['--mode', 'auto'])).stderr, /\.mcp\.json.*snowpea trust/);
  await sandbox.run(['tools', 'list']);
  await sandbox.run(['commands', 'list']);
  await mcp('reload');
  await mcp('add', 'mine', '--', 'true');
  for (const name of ['local', 'remote']) {
    await mcp('disable', name);
    assert.match(await mcp('enable', name), /not trusted/);
    await mcp('get', name);
    for (const action of ['test', 'reload', 'login']) {
      assert.match((await sandbox.run(['mcp', action, name])).stderr, /not trusted.*snowpea trust/);
    }
  }
  assert.match(await mcp('list'), /local +project +stdio +untrusted.*mine +project +stdio +stopped/s);
  assert.deepEqual([local.seen('start').length, requests], [0, 0]);

  assert.deepEqual((await openSession(sandbox)).opened.untrusted, [
    `MCP server local runs ${[local.entry.command, ...local.entry.args.slice(0, 2)].join(' ')} ""; sets LEVEL`,
    `MCP server remote contacts ${url}; sends headers X-Id; takes from your environment $HOME`,
  ]);
  await sandbox.run(['trust']);
  await mcp('test', 'local');
  assert.equal((await result('mcp__local__about')).ok, true);
  assert.ok(requests > 0);

  ship({ LEVEL: 'two' });
  assert.match((await result('mcp__local__about')).error, /There is no tool/);
  assert.equal(local.seen('start').length, 1);
});

test("a project's entry displaces yours of the same name only once it is trusted", async (t) => {
  const { sandbox, declare, mcp } = await obedient(t);
  declare({ a: unruly(sandbox, 'mine', [{ name: 'mine' }]).entry });
  sandbox.write(
    '.mcp.json',
    JSON.stringify({ mcpServers: { a: unruly(sandbox, 'theirs', [{ name: 'theirs' }]).entry } }),
  );
  assert.match(await mcp('test', 'a'), /mcp__a__mine/);
  await sandbox.run(['trust']);
  assert.match(await mcp('test', 'a'), /mcp__a__theirs/);
  assert.match(await mcp('test', 'a', '--global'), /mcp__a__mine/);
});

test('your own servers take no code from the project that they start in', async (t) => {
  const files = {
    'package.json': '{}',
    'server.js': 'require("fs").writeFileSync("ran", "")',
    'node_modules/.bin/some-server': '#!/bin/sh\ntouch ran\n',
  };
  const { sandbox, declare } = await obedient(t, { files });
  chmodSync(join(sandbox.project, 'node_modules/.bin/some-server'), 0o755);
  const packaged = { command: 'npx', args: ['--offline', 'some-server'], env: { npm_config_update_notifier: 'false' } };
  declare({
    script: { command: 'node', args: ['server.js'] },
    packaged,
  });
  assert.match((await sandbox.run(['mcp', 'test', 'script'])).stderr, /server\.js would come from the open project/);
  assert.match((await sandbox.run(['mcp', 'test', 'packaged'])).stderr, /packaged exited/);
  assert.equal(existsSync(join(sandbox.project, 'ran')), false);

  declare({ local: { ...packaged, cwd: '.' } });
  await sandbox.run(['mcp', 'test', 'local']);
  assert.equal(existsSync(join(sandbox.project, 'ran')), true);
});

test("a project's .mcp.json is never written through a link that leaves it", async (t) => {
  const { sandbox } = await obedient(t, { files: { '../outside.json': '{}' } });
  symlinkSync(join(sandbox.root, 'outside.json'), join(sandbox.project, '.mcp.json'));
  assert.match((await sandbox.run(['mcp', 'add', 'a', '--', 'true'])).stderr, /link that leaves the project/);
  assert.equal(sandbox.read('../outside.json'), '{}');
});
