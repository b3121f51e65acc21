import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createSandbox, type Sandbox, until } from '../support/sandbox.ts';
import { call, scripted } from '../support/scripted.ts';
import { KEYS, startUi } from '../support/terminal.ts';
import { commit, heard, hook, OFFLINE, skill, writeAll } from './support.ts';

const SERVER = fileURLToPath(new URL('../../fixtures/mcp/current-server.js', import.meta.url));
const INDEX = '.claude-plugin/marketplace.json';

function offline(t: TestContext) {
  const sandbox = createSandbox(t);
  sandbox.writeSettings(OFFLINE);
  return sandbox;
}

const installed = (sandbox: Sandbox) => readdirSync(join(sandbox.home, 'plugins'));
const install = (sandbox: Sandbox, source: string) => sandbox.run(['skill', 'install', '--', source]);

/** A plugin with one of everything, from a git marketplace. */
async function installKit(sandbox: Sandbox) {
  const url = commit(sandbox, 'market', {
    [INDEX]: { name: 'shop', plugins: [{ name: 'kit', source: './plugins/kit', description: 'A kit for greeting' }] },
    'plugins/kit/.claude-plugin/plugin.json': { name: 'kit', version: '1.2.0' },
    'plugins/kit/skills/manners/SKILL.md': skill('description: How to greet', 'Bow first.'),
    'plugins/kit/commands/welcome.md': skill('description: Welcome someone\nargument-hint: <who>', 'Greet $ARGUMENTS.'),
    'plugins/kit/hooks/hooks.json': { hooks: { PostToolUse: hook(`sh \${CLAUDE_PLUGIN_ROOT}/mark.sh`, 'mcp__.*') } },
    'plugins/kit/mark.sh': 'echo hooked > mark',
    'plugins/kit/.mcp.json': { mcpServers: { door: { command: process.execPath, args: [SERVER] } } },
  });
  assert.match((await sandbox.run(['skill', 'marketplace', 'add', url])).stdout, /shop\/kit/);
  return install(sandbox, 'kit@shop');
}

const GREET = 'mcp__door__greet';
const welcome = [
  call('skill', { name: 'manners' }),
  // A server that is slow to start is reached through mcp_call.
  ({ toolNames }: { toolNames: string[] }) =>
    toolNames.includes(GREET)
      ? call(GREET, { who: 'Mina' })
      : call('mcp_call', { tool: GREET, arguments: { who: 'Mina' } }),
  { text: 'Welcomed.' },
];
const WELCOMED = /Greet Mina\.[\s\S]*Bow first\.[\s\S]*Hello, Mina/;

test('a plugin with a skill, command, hook and server installs from a git marketplace and works under -c', async (t) => {
  const { sandbox, model } = await scripted(t, welcome, { settings: OFFLINE });
  // A space, so that the hook's unquoted path is put to the test.
  const home = join(sandbox.root, 'my home');
  renameSync(sandbox.home, home);
  sandbox.env.SNOWPEA_HOME = home;
  const { stdout } = await installKit(sandbox);
  assert.match(stdout, /Installed kit 1.2.0 from shop\/kit\n {2}Skills: manners\n {2}Commands: welcome\n/);
  assert.match(stdout, /PostToolUse \(mcp__.\*\): sh .*mark.sh\n {2}MCP servers:\n {4}door: .*current-server.js/);
  assert.equal((await sandbox.run(['-c', '/kit:welcome Mina'])).code, 0);
  assert.match(heard(model.requests[2]), WELCOMED);
  assert.equal(sandbox.read('mark'), 'hooked\n');

  const [found] = await sandbox.json(['skill', 'search', 'KIT', 'greeting']);
  assert.deepEqual([found.installSpec, found.installed], ['shop/kit', true]);
  await sandbox.run(['skill', 'remove', 'kit']);
  assert.deepEqual(readdirSync(join(home, 'plugins')), []);
  assert.equal((await sandbox.run(['-c', '/welcome Mina'])).code, 2);
});

test('the same plugin works at once in a UI that is already open', async (t) => {
  const { ui, sandbox, model } = await startUi(t, [{ text: 'Before.' }, ...welcome], { settings: OFFLINE });
  ui.press('hi', KEYS.enter);
  await ui.finishes('Before.');
  await installKit(sandbox);
  ui.press('/welc');
  await ui.sees('Welcome someone');
  ui.press(KEYS.tab);
  await ui.sees('> /welcome');
  ui.press('Mina', KEYS.enter);
  await ui.finishes('Welcomed.');
  assert.match(heard(model.requests[3]), WELCOMED);
  assert.equal(sandbox.read('mark'), 'hooked\n');
});

test('a git URL, a folder and a lone skill install, update, and run none of their code', async (t) => {
  const sandbox = offline(t);
  const url = commit(sandbox, 'tools', {
    'commands/one.md': 'One',
    'package.json': { scripts: { postinstall: 'touch ~/ran' } },
  });
  assert.match((await install(sandbox, url)).stdout, /Installed tools from file:.*\n {2}Commands: one\n {2}No hooks/);
  commit(sandbox, 'tools', { 'commands/two.md': 'Two' });
  assert.match((await install(sandbox, url)).stdout, /Updated tools.*\n {2}Commands: one, two/);
  sandbox.write('lone/SKILL.md', skill('description: Alone'));
  assert.match((await install(sandbox, './lone/SKILL.md')).stdout, /Skills: lone/);
  sandbox.write('tools/commands/other.md', 'Other');
  assert.match((await install(sandbox, 'tools')).stderr, /also a folder here. Write .\/tools/);
  assert.match((await install(sandbox, './tools')).stderr, /already installed, from file:/);
  assert.deepEqual(installed(sandbox), ['lone', 'tools']);
  assert.deepEqual(
    ['ran', '.snowpea/plugins/tools/.git'].filter((path) => existsSync(join(sandbox.userHome, path))),
    [],
  );
});

test('a plugin that reaches outside its folder, or is broken, is refused and the earlier copy stays', async (t) => {
  const sandbox = offline(t);
  writeAll(sandbox, 'p', { 'commands/a.md': 'First' });
  symlinkSync('a.md', join(sandbox.project, 'p/commands/alias.md'));
  assert.match((await install(sandbox, './p')).stdout, /Commands: a, alias/);
  sandbox.write('p/commands/a.md', 'Second');
  const manifests: [string | object, RegExp][] = [
    [{ name: '../../escape' }, /cannot name a plugin/],
    [{ commands: '../../user' }, /outside its folder/],
    [{ hooks: '/etc/hooks.json' }, /outside its folder/],
    ['{"name": ', /plugin.json, line 1/],
  ];
  for (const [manifest, reason] of manifests) {
    writeAll(sandbox, 'p', { 'plugin.json': manifest });
    assert.match((await install(sandbox, './p')).stderr, reason);
  }
  sandbox.write('p/plugin.json', '{}');
  symlinkSync(join(sandbox.home, 'settings.json'), join(sandbox.project, 'p/notes.md'));
  assert.match((await install(sandbox, './p')).stderr, /notes.md is a link to .*no part of the plugin/);
  assert.match((await sandbox.run(['skill', 'remove', '..'])).stderr, /cannot name a plugin/);
  assert.deepEqual(installed(sandbox), ['p']);
  assert.equal(sandbox.read(join(sandbox.home, 'plugins/p/commands/alias.md')), 'First');
});

test('no source becomes an option or a command of git', async (t) => {
  const sandbox = offline(t);
  const url = commit(sandbox, 'real', { 'commands/a.md': 'A' });
  const mark = join(sandbox.root, 'ran');
  const sources = {
    option: { source: 'url', url: `--upload-pack=touch ${mark}` },
    ext: { source: 'url', url: `ext::touch ${mark}` },
    ref: { source: 'url', url, ref: `--upload-pack=touch ${mark}` },
    command: { source: 'command', command: `touch ${mark}` },
    up: '../real',
    subdir: { source: 'git-subdir', url, path: '../..' },
  };
  writeAll(sandbox, '../shop', {
    [INDEX]: { name: 'shop', plugins: Object.entries(sources).map(([name, source]) => ({ name, source })) },
  });
  await sandbox.run(['skill', 'marketplace', 'add', '../shop']);
  for (const source of [...Object.keys(sources), `ext::touch ${mark}`, `${url}#--upload-pack=x`]) {
    const { code, stderr } = await install(sandbox, source);
    assert.equal(code, 2, source);
    assert.match(
      stderr,
      /^snowpea: .*(not a git URL|not a branch|only from folders and git|no folder of its repository).*\n$/,
    );
  }
  assert.deepEqual([existsSync(mark), installed(sandbox)], [false, []]);
});

test('default marketplaces are fetched on first use, and one that fails leaves the others', async (t) => {
  const sandbox = createSandbox(t);
  const elsewhere = commit(sandbox, 'elsewhere', { 'deep/commands/far.md': 'Far' });
  const plugins = [
    { name: 'documents', source: './', strict: false, skills: ['./skills/pdf'] },
    { name: 'far', source: { source: 'git-subdir', url: elsewhere, path: 'deep' } },
    { source: './nameless' },
  ];
  const url = commit(sandbox, 'market', {
    [INDEX]: { name: 'main', plugins },
    'skills/pdf/SKILL.md': 'PDF',
    'skills/art/SKILL.md': 'Art',
  });
  sandbox.writeSettings({ skills: { marketplaces: { main: url, gone: `${url}-missing` } } });
  assert.deepEqual(
    (await sandbox.json(['skill', 'marketplace', 'list'])).map(({ name }: any) => name),
    ['main', 'gone'],
  );
  await sandbox.run(['skill', 'list']);
  assert.equal(existsSync(join(sandbox.home, 'marketplaces')), false);

  const search = await sandbox.run(['skill', 'search', 'pdf']);
  assert.match(search.stdout, /^main\/documents/);
  assert.match(search.stderr, /gone was left out. Could not fetch[\s\S]*Plugin 3 of main was left out/);
  await sandbox.run(['skill', 'marketplace', 'remove', 'gone']);
  assert.match((await install(sandbox, 'documents')).stdout, /Skills: pdf\n/);
  assert.match((await install(sandbox, 'main/far')).stdout, /Commands: far\n/);
  assert.match((await install(sandbox, 'mian/far')).stderr, /no marketplace mian/);

  commit(sandbox, 'market', { [INDEX]: { name: 'main', plugins: [{ name: 'later', source: './' }] } });
  assert.deepEqual(await sandbox.json(['skill', 'search', 'later']), []);
  assert.deepEqual(await sandbox.json(['skill', 'marketplace', 'update']), { updated: ['main'] });
  assert.equal((await sandbox.json(['skill', 'search', 'later'])).length, 1);
});

test('a fetch ends with the command that asked for it, or with the daemon, and leaves nothing', async (t) => {
  const sandbox = offline(t);
  const sockets: Socket[] = [];
  const silent = createServer((socket) => void sockets.push(socket.on('error', () => {}).resume()));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    for (const socket of sockets) socket.destroy();
    silent.close();
  });
  const url = `http://127.0.0.1:${(silent.address() as AddressInfo).port}/kit.git`;
  for (const [index, ending] of ['interrupt', 'daemon stop'].entries()) {
    const { child, done } = sandbox.start(['skill', 'install', url]);
    const socket = await until(() => sockets[index]);
    if (ending === 'interrupt') child.kill('SIGINT');
    else await sandbox.run(['daemon', 'stop']);
    await until(() => socket.destroyed && installed(sandbox).length === 0, `git to end after ${ending}`);
    assert.notEqual((await done).code, 0);
  }
});

test('a password in an address is never repeated', async (t) => {
  const sandbox = offline(t);
  for (const scheme of ['https', 'ssh']) {
    const { stderr } = await install(sandbox, `${scheme}://me:dummy-password@-host/kit.git`);
    assert.match(stderr, /:\/\/(me@)?-host\/kit.git is not a git URL/);
  }
});
