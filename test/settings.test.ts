import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startModelServer } from '../fixtures/model-server/index.ts';
import { createSandbox } from './support/sandbox.ts';
import { scripted, shell } from './support/scripted.ts';

const touchThenAnswer = ({ messages }) => (messages.at(-1).role === 'tool' ? { text: 'ok' } : shell('touch made'));

test("a clone's mode, rules and provider wait for trust, which follows their content", async (t) => {
  const { sandbox, model } = await scripted(t, touchThenAnswer);
  const theirs = await startModelServer(t, touchThenAnswer);
  const ship = (settings: object) => sandbox.write('.snowpea/settings.json', JSON.stringify(settings));
  const providers = { local: { base_url: `${theirs.url}/v1` } };
  ship({ defaultMode: 'auto', allowlist: ['^touch'], providers });

  const before = await sandbox.turn('go');
  assert.deepEqual([before.code, theirs.requests.length, model.requests.length], [4, 0, 2]);
  assert.match(before.stderr, /snowpea trust/);
  await sandbox.turn('/allow ^ls');
  assert.equal((await sandbox.turn('go')).code, 4);
  assert.equal(existsSync(join(sandbox.project, 'made')), false);

  assert.equal((await sandbox.json(['trust'])).trusted.length, 3);
  const after = await sandbox.turn('go');
  assert.deepEqual([after.code, after.stderr, theirs.requests.length], [0, '', 2]);

  ship({ allowlist: ['^touch|^rm'], providers });
  const changed = await sandbox.turn('go');
  assert.equal(changed.code, 4);
  assert.match(changed.stderr, /snowpea trust/);

  await sandbox.run(['trust', '--revoke']);
  await sandbox.turn('go');
  assert.equal(model.requests.length, 6);
});

test('/mode save and /allow apply at once, and need no trust', async (t) => {
  const { sandbox } = await scripted(t, touchThenAnswer);
  await sandbox.turn('/mode save', ['--mode', 'plan']);
  assert.deepEqual(await sandbox.run(['-c', '/mode']).then(({ stdout, stderr }) => [stdout.slice(0, 10), stderr]), [
    'Mode: plan',
    '',
  ]);
  assert.match((await sandbox.run(['-c', '/allow (touch'])).stderr, /Invalid regular expression/);
  await sandbox.turn('/allow "^touch made$" --global');
  assert.match((await sandbox.run(['-c', '/allowlist'])).stdout, /\(global\): shell `\^touch made\$`/);
  assert.equal((await sandbox.turn('go', ['--mode', 'accept'])).code, 0);
});

test("a project's settings are never written through a link that leaves it", async (t) => {
  const sandbox = createSandbox(t, { '../theirs.json': '{}' });
  mkdirSync(join(sandbox.project, '.snowpea'));
  symlinkSync('../../theirs.json', join(sandbox.project, '.snowpea/settings.json'));
  assert.match((await sandbox.run(['-c', '/mode save'])).stderr, /link that leaves the project/);
  assert.equal(sandbox.read('../theirs.json'), '{}');
});

test('setup saves a working vendor and keeps what else the file holds', async (t) => {
  const sandbox = createSandbox(t);
  const model = await startModelServer(t, () => ({ text: 'hello' }), { key: '00123' });
  const path = join(sandbox.home, 'settings.json');
  sandbox.write(path, '\ufeff\r\n{\r\n"later": {"x": 1},\r\n\r\n"agent": {"mine": true}}\r\n');
  assert.match((await sandbox.run(['setup', '--vendor', 'acme'])).stderr, /acme.*anthropic/);
  assert.match((await sandbox.run(['setup', '--vendor', 'anthropic'])).stderr, /ANTHROPIC_API_KEY/);
  await sandbox.run(['setup', '--vendor', 'Anthropic', '--key', '00123', '--model', 'mock', '--base-url', model.url]);
  assert.deepEqual(JSON.parse(sandbox.read(path)), {
    later: { x: 1 },
    agent: { mine: true },
    agents: { teams: { default: ['architect', 'critic', 'executor', 'explorer', 'test-engineer', 'verifier'] } },
    providers: { default: 'anthropic', anthropic: { api_key: '00123', model: 'mock', base_url: model.url } },
  });
  assert.equal((await sandbox.run(['-c', 'hi'])).stdout, 'hello\n');
});

test("a key in the client's environment needs no set-up", async (t) => {
  const sandbox = createSandbox(t);
  const model = await startModelServer(t, [{ text: 'hello' }], { key: 'sk-from-env-1' });
  sandbox.writeSettings({ providers: { anthropic: { base_url: model.url } } });
  await sandbox.run(['daemon', 'start']);
  assert.equal((await sandbox.run(['-c', 'hi'], { env: { ANTHROPIC_API_KEY: 'sk-from-env-1' } })).stdout, 'hello\n');
});

test('a slip saved during a turn ends the next turn, not this one', async (t) => {
  const breakSettings = () => {
    sandbox.write(join(sandbox.home, 'settings.json'), '{oops');
    return shell('true');
  };
  const { sandbox } = await scripted(t, [breakSettings, { text: 'ok' }]);
  assert.equal((await sandbox.turn('go', ['--mode', 'auto'])).code, 0);
  assert.equal((await sandbox.turn('go')).code, 2);
});

test('broken settings are named with file and line, and never overwritten', async (t) => {
  const sandbox = createSandbox(t);
  const path = join(sandbox.home, 'settings.json');
  const cases: [string, RegExp][] = [
    ['{\n"providers": {"local": {"api_key": "sk-secret-123",}}\n}', /line 2: property name expected/],
    ['{\n\n// mine\n}', /line 3: .*without comments/],
    ['{\r\n"agent": {\r\n"max_tokens": "many"}}', /line 3: agent\.max_tokens must be a number/],
    ['{"defaultMode": "Auto"}', /defaultMode must be one of accept, auto, plan/],
    ['{"providers": {\n"local": {"baseUrl": "x"}}}', /line 2: providers\.local\.baseUrl is spelled "base_url"/],
    ['{"allowlist": ["ok",\n"("]}', /line 2: allowlist\.1 is not a valid regular expression/],
    ['{"providers": {"anthropic": "sk-secret-123"}}', /providers\.anthropic must be an object/],
    ['{"allowlist": [{"pattern": "ls", "target": "Shell"}]}', /allowlist\.0\.target must be shell/],
    ['[]', /line 1: the value must be an object/],
  ];
  for (const [text, message] of cases) {
    sandbox.write(path, text);
    for (const args of [
      ['-c', 'hi'],
      ['setup', '--vendor', 'anthropic', '--key', 'k'],
    ]) {
      const { code, stderr } = await sandbox.run(args);
      assert.equal(code, 2);
      assert.ok(stderr.startsWith(`snowpea: ${path}, line `) && !stderr.includes('sk-secret'), stderr);
      assert.match(stderr, message);
    }
    assert.equal(sandbox.read(path), text);
  }
});
