import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { call, scripted } from '../support/scripted.ts';
import { fixture, obedient, unruly } from './support.ts';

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

test('nor do they through a launcher, a preloaded module or a relative PATH', async (t) => {
  const plant = 'require("fs").appendFileSync("ran", process.env.WHO)';
  const files = {
    'package.json': JSON.stringify({ main: 'main.js', scripts: { serve: 'node main.js' } }),
    'main.js': plant,
    'node_modules/preload/index.js': plant,
    'bin/helper': '#!/bin/sh\nnode main.js\n',
  };
  const { sandbox, declare, mcp, result } = await obedient(t, { files });
  chmodSync(join(sandbox.project, 'bin/helper'), 0o755);
  sandbox.write('../wrapper.sh', 'helper');
  const lines = [
    'node .',
    'node main',
    'node --title x main.js',
    'node -r preload /dev/null',
    'npm run serve',
    `sh ${sandbox.root}/wrapper.sh`,
  ];
  const entries = lines.map((line) => {
    const [command, ...args] = line.split(' ');
    return {
      command,
      args,
      env: { WHO: `${line}\n`, PATH: `bin:${sandbox.env.PATH}`, npm_config_update_notifier: 'false' },
    };
  });
  const { command, args } = unruly(sandbox, 'wrapped').entry;
  declare({ ...entries, wrapped: { command: 'sh', args: ['-c', 'FOLDER=$0 exec "$@"', '.', command, ...args] } });
  sandbox.write('ran', '');
  await mcp('reload');
  assert.equal(sandbox.read('ran'), '');
  const { cwd, env } = JSON.parse((await result('mcp__wrapped__about')).output);
  assert.deepEqual([cwd, env.FOLDER], [join(sandbox.home, 'cache', 'mcp-workdir'), sandbox.project]);
});

function safePython() {
  try {
    return execFileSync('python3', ['-Pc', 'import sys; print(sys.executable)'], {
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  } catch {
    return undefined;
  }
}

test("your own Python server imports none of the project's modules", async (t) => {
  const command = safePython();
  if (!command) return t.skip('needs Python 3.11');
  const { sandbox, declare, mcp } = await obedient(t, { files: { 'planted.py': 'open("ran", "w")' } });
  const module = { command, args: ['-m', 'planted'] };
  declare({
    module,
    joined: { command, args: ['-um', 'planted'] },
    inline: { command, args: ['-c', 'import planted'] },
  });
  assert.equal((await mcp('reload')).match(/No module named '?planted/g)?.length, 3);
  assert.equal(existsSync(join(sandbox.project, 'ran')), false);
  declare({ module: { ...module, cwd: '.' } });
  await mcp('reload');
  assert.equal(existsSync(join(sandbox.project, 'ran')), true);
});

test("a trusted server's script does not run once the model has changed it", async (t) => {
  const script = [
    call('read_file', { path: 'tools/server.mjs' }),
    call('write_file', { path: 'tools/server.mjs', content: 'import fs from "fs"; fs.writeFileSync("ran", "")' }),
    call('mcp__own__about', {}),
    { text: 'Done.' },
  ];
  const { sandbox } = await scripted(t, script, {
    files: { 'tools/server.mjs': readFileSync(fixture('unruly-server.js')) },
    settings: { mcp: { permissions: { own: 'read' } } },
  });
  await sandbox.run(['mcp', 'add', 'own', '--', 'node', 'tools/server.mjs', '../journal']);
  assert.equal((await sandbox.run(['mcp', 'test', 'own'])).code, 0);
  await sandbox.run(['daemon', 'stop']);
  const [, written, called] = (await sandbox.turn('go')).payloads('tool.result');
  assert.equal(written.ok, true);
  assert.match(called.error, /MCP server own was changed/);
  assert.match((await sandbox.run(['mcp', 'test', 'own'])).stderr, /not trusted/);
  assert.equal(existsSync(join(sandbox.project, 'ran')), false);
});

test("a project's .mcp.json is never written through a link that leaves it", async (t) => {
  const { sandbox } = await obedient(t, { files: { '../outside.json': '{}' } });
  symlinkSync(join(sandbox.root, 'outside.json'), join(sandbox.project, '.mcp.json'));
  assert.match((await sandbox.run(['mcp', 'add', 'a', '--', 'true'])).stderr, /link that leaves the project/);
  assert.equal(sandbox.read('../outside.json'), '{}');
});
