import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { until } from '../support/sandbox.ts';
import { KEYS, startUi } from '../support/terminal.ts';
import { ask, fixture, obedient, unruly } from './support.ts';

const TOKEN = 'dummy-t0ken-of-a-server';

const filesHolding = (folder: string, text: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'latin1').includes(text))
    .map(({ name }) => name);

test('files as people save them work, and a broken entry or file is named while the rest run', async (t) => {
  const { sandbox, model, mcp, result } = await obedient(t);
  const good = { ...unruly(sandbox, 'a').entry, type: 'STDIO', env: { PORT: 3000, 이름: '완두' } };
  const mcpServers = {
    good,
    typo: { comand: 'x' },
    wrong: { command: 'x', args: 'y' },
    absent: { command: 'no-such-program' },
  };
  const saved = `\ufeff\r\n${JSON.stringify({ note: 'kept', mcpServers }, null, '\t').replaceAll('\n', '\r\n')}\r\n\r\n`;
  sandbox.write(join(sandbox.home, '.mcp.json'), saved);
  sandbox.write('.mcp.json', '{\n"mcpServers": {\n"a": {},\n}}');
  sandbox.writeSettings({ ...model.settings(), mcp: { servers: { set: unruly(sandbox, 'b').entry } } });

  const listed = await mcp('reload');
  for (const expected of [
    /project\/\.mcp\.json, line [34]/,
    /typo was skipped: it needs a "command"/,
    /wrong was skipped: .*args/,
    /absent failed: no-such-program is not installed/,
    /good +global +stdio +ready/,
    /set +settings +stdio +ready/,
  ]) {
    assert.match(listed, expected);
  }
  const turn = await sandbox.turn(ask('mcp__good__about'), ['--mode', 'auto']);
  assert.equal(JSON.parse(turn.payloads('tool.result')[0].output).env.PORT, '3000');
  assert.equal(turn.payloads('notice').length, 4);
  assert.equal((await result('mcp__set__about')).ok, true);

  assert.match((await sandbox.run(['mcp', 'add', 'new', '--', 'true'])).stderr, /line [34]/);
  assert.match((await sandbox.run(['mcp', 'remove', 'set'])).stderr, /Edit mcp\.servers/);
  await mcp('remove', 'typo');
  const left = JSON.parse(sandbox.read(join(sandbox.home, '.mcp.json')));
  assert.deepEqual([left.note, Object.keys(left.mcpServers)], ['kept', ['good', 'wrong', 'absent']]);
});

test("a plugin's servers are read from its file and its manifest, with its folder filled in", async (t) => {
  const { sandbox, mcp } = await obedient(t);
  const root = join(sandbox.home, 'plugins', 'kit');
  const entry = { command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/server.mjs`, '$SNOWPEA_PLUGIN_ROOT/journal'] };
  sandbox.write(join(root, 'server.mjs'), readFileSync(fixture('unruly-server.js')));
  sandbox.write(join(root, '.mcp.json'), JSON.stringify({ bare: entry }));
  sandbox.write(join(root, '.claude-plugin/plugin.json'), JSON.stringify({ mcpServers: { inline: entry } }));
  assert.match(await mcp('reload'), /bare +plugin:kit +stdio +ready +7\ninline +plugin:kit +stdio +ready +7/);
});

test('add keeps the words after -- as typed, and a mistake gets one line and changes nothing', async (t) => {
  const { sandbox, mcp } = await obedient(t);
  const args = ['--home', '/elsewhere', '--json', '007', 'two words'];
  await mcp('add', 'a', '--env', 'A=b=c', '--env', 'D=', '--', 'run', ...args);
  await mcp('add', 'filesystem', '--preset', 'filesystem', '--', '/srv');
  await sandbox.turn(`/mcp add b --env 'A=b=c' --env=D= -- run --home /elsewhere --json 007 two\\ words`);
  const before = sandbox.read('.mcp.json');
  const { a, b, filesystem } = JSON.parse(before).mcpServers;
  assert.deepEqual([a, b], Array(2).fill({ command: 'run', args, env: { A: 'b=c', D: '' } }));
  assert.deepEqual(filesystem.args, ['-y', '@modelcontextprotocol/server-filesystem', '.', '/srv']);
  assert.equal((await sandbox.json(['mcp', 'catalog'])).length, 8);

  for (const [line, cause] of [
    ['add a -- other', /already/],
    ['add c', /a command after --/],
    ['add c.d -- run', /letters/],
    ['add c --url example', /https/],
    [`add c --env ${TOKEN} -- run`, /NAME=value/],
    ['add c --preset nothing', /catalog/],
    ['test nothing', /no MCP server nothing/],
  ] as const) {
    const { code, stderr } = await sandbox.run(['mcp', ...line.split(' ')]);
    assert.deepEqual(
      [code, stderr.split('\n').length, cause.test(stderr), stderr.includes(TOKEN)],
      [2, 2, true, false],
      stderr,
    );
  }
  assert.equal(sandbox.read('.mcp.json'), before);
});

test("a server's secrets are masked everywhere, and its other settings are not", async (t) => {
  const { sandbox, model, mcp, result } = await obedient(t);
  const { command, args } = unruly(sandbox, 'a').entry;
  const line = `/mcp add a --global --env API_TOKEN=${TOKEN} --env ROOT=/srv/data-2027 -- ${command} ${args.join(' ')}`;
  assert.equal((await sandbox.turn(line)).payloads('turn.started')[0].prompt, '/mcp add a …');
  await mcp('add', 'b', '--url', `http://127.0.0.1:1/mcp?api_key=${TOKEN}-2`, '--header', `X-Key=${TOKEN}-3`);
  const shown = (await mcp('get', 'a')) + (await mcp('get', 'b')) + (await mcp('get', 'b', '--json'));
  assert.match(shown, /env: API_TOKEN, ROOT.*headers: X-Key/s);
  await mcp('disable', 'b');

  await mcp('test', 'a');
  const { env } = JSON.parse((await result('mcp__a__about')).output);
  assert.deepEqual([env.API_TOKEN, env.ROOT], ['[masked key]', '/srv/data-2027']);
  assert.match((await result('shell', { command: 'cat .mcp.json' })).output, /"X-Key": "\[masked key\]"/);
  assert.ok(!(shown + JSON.stringify(model.requests.map(({ body }) => body))).includes(TOKEN));
  assert.deepEqual(filesHolding(sandbox.home, TOKEN), ['.mcp.json']);
});

test('a secret typed in the interface stays out of the prompt history, and /mcp shows a table', async (t) => {
  const { ui, sandbox } = await startUi(t);
  ui.press(`/mcp add my_db --env API_TOKEN=${TOKEN} -- run`, KEYS.enter);
  await ui.sees('Added MCP server my_db');
  ui.press('/mcp list', KEYS.enter);
  await ui.sees(/my_db +│ project +│ stdio +│ stopped/);
  await until(() => filesHolding(sandbox.home, '/mcp list').includes('tui-history.jsonl'));
  assert.deepEqual(filesHolding(sandbox.home, TOKEN), []);
});
