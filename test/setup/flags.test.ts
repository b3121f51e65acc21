import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox } from '../support/sandbox.ts';
import { scripted } from '../support/scripted.ts';

test('without a terminal setup names the flags, and one bad flag saves none of the others', async (t) => {
  const sandbox = createSandbox(t);
  const vendor = ['--vendor', 'deepseek', '--key', 'sk-dummy-1'];
  const cases: [string[], RegExp][] = [
    [[], /no terminal.*--vendor <id> --key <key>/],
    [['search'], /no terminal.*--search-provider/],
    [['gateway'], /no section "gateway".*provider/],
    [['--key', 'k'], /Name the vendor/],
    [[...vendor, '--tools', 'file,-nope'], /no tool category "nope"/],
    [[...vendor, '--search-provider', 'tavily'], /--search-key.*TAVILY_API_KEY/],
    [['--vendor', 'deepseek', '--login'], /login_unsupported/],
    [['--blank', '--vendor', 'acme'], /Unknown vendor "acme"/],
  ];
  for (const [args, message] of cases) {
    const { code, stderr } = await sandbox.run(['setup', ...args]);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
  assert.ok(!existsSync(join(sandbox.home, 'settings.json')));
});

test('flags stay offline unless --check is given, which saves only what works', async (t) => {
  const sandbox = createSandbox(t);
  const model = await startModelServer(t, () => ({ text: 'OK' }), { key: 'sk-right-1' });
  const settings = () => JSON.parse(sandbox.read(join(sandbox.home, 'settings.json')));
  const vendor = ['setup', '--vendor', 'anthropic', '--base-url', model.url, '--key'];
  const saved = await sandbox.json([
    ...vendor,
    'sk-right-1',
    '--search-provider',
    'exa',
    '--search-key',
    'e',
    '--tools',
    '-git',
  ]);
  assert.deepEqual([saved.vendor, saved.search, saved.tools.includes('git')], ['anthropic', 'exa', false]);
  assert.deepEqual(settings().tools, { enabled_categories: [], disabled_categories: ['git'] });
  assert.equal(model.requests.length, 0);

  const refused = await sandbox.run([...vendor, 'sk-wrong-1', '--check']);
  assert.match(refused.stderr, /Nothing was saved\. Anthropic refused the key/);
  assert.deepEqual([refused.code, settings().providers.anthropic.api_key], [2, 'sk-right-1']);
  assert.equal((await sandbox.run([...vendor, 'sk-right-1', '--check'])).code, 0);
  assert.equal(model.requests.length, 1);

  await sandbox.run(['setup', '--blank', '--tools', 'git']);
  const { agent, tools, providers } = settings();
  assert.deepEqual([agent.max_tool_rounds, tools.disabled_categories, providers.default], [500, [], 'anthropic']);

  sandbox.writeSettings({ tools: { enabled_categories: ['file', 'git'] } });
  await sandbox.run(['setup', '--tools', 'web,-git']);
  assert.deepEqual(settings().tools.enabled_categories, ['file', 'web']);
});

test('the libraries of setup load only with setup', async (t) => {
  const { sandbox } = await scripted(t, [{ text: 'hello' }]);
  // Each bundle that a process has loaded leaves its compiled code behind.
  const loaded = () => readdirSync(join(sandbox.home, 'cache'), { recursive: true }).join();
  for (const args of [
    ['tools', 'list'],
    ['-c', 'hi'],
    ['daemon', 'stop'],
  ])
    await sandbox.run(args);
  assert.doesNotMatch(loaded(), /wrap-ansi|jose/);
  await sandbox.run(['doctor']);
  assert.match(loaded(), /wrap-ansi/);
});

test('profiles are added, chosen, assigned and removed without editing a file', async (t) => {
  const { sandbox, model } = await scripted(t, () => ({ text: 'hello' }));
  const run = (...args: string[]) => sandbox.run(['model', ...args]);
  await run('add', 'fast', 'Local:qwen3:8b');
  await run('add', 'deep', 'local:big');
  await run('default', 'fast');
  assert.match(
    (await run('assign', 'executor', 'deep')).stdout,
    /fast +local:qwen3:8b +default\n[\s\S]*executor +deep/,
  );
  await sandbox.run(['-c', 'hi']);
  assert.equal(model.requests[0]!.model, 'qwen3:8b');

  const refusals: [string[], RegExp][] = [
    [['assign', 'executor', 'constructor'], /no profile "constructor".*fast, deep/],
    [['default', 'slow'], /no profile "slow"/],
    [['add', 'openai', 'local:x'], /already has a meaning/],
    [['add', '__proto__', 'local:x'], /letters, digits/],
    [['add', 'x', 'acme:x'], /Unknown vendor/],
    [['add', 'x', 'local'], /Name the model/],
  ];
  for (const [args, message] of refusals) {
    const { code, stderr } = await run(...args);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }

  await run('assign', 'critic', 'fast');
  await run('remove', 'fast');
  assert.deepEqual(await sandbox.json(['model', 'profiles']), {
    default: null,
    profiles: [{ id: 'deep', provider: 'local', model: 'big', default: false }],
    agents: { executor: 'deep' },
  });
  assert.deepEqual((await sandbox.json(['model', 'assign', 'executor', 'inherit'])).agents, {});
  await sandbox.run(['-c', 'hi']);
  assert.equal(model.requests[1]!.model, 'mock');
});

test("one local server's key does not follow --base-url to another", async (t) => {
  const { sandbox, model } = await scripted(t, () => ({ text: 'OK' }));
  const other = await startModelServer(t, () => ({ text: 'OK' }));
  const moveTo = (url: string) => sandbox.run(['setup', '--vendor', 'local', '--base-url', url, '--check']);
  assert.doesNotMatch((await moveTo(model.url.replace('http://', ''))).stdout, /removed/);
  assert.match(model.requests[0]!.headers.authorization!, /sk-dummy/);
  assert.match((await moveTo(other.url)).stdout, /previous server's key was removed/);
  await sandbox.turn('hi');
  assert.deepEqual(
    other.requests.map(({ headers }) => headers.authorization),
    [undefined, undefined],
  );
});
