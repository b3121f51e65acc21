import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { ctrl, KEYS, openTerminal, type TerminalOptions } from '../support/terminal.ts';

const KEY = 'sk-right-key-0001';
const settingsOf = (sandbox: Sandbox) => JSON.parse(sandbox.read(join(sandbox.home, 'settings.json')));

function openSetup(t: TestContext, sandbox: Sandbox, options: TerminalOptions = {}) {
  const ui = openTerminal(t, sandbox, { args: ['setup'], ...options });
  let answered = 0;
  /** Waits for `wanted` after the last answer, and for the question that follows it. */
  async function asked(wanted: RegExp) {
    const fresh = () => ui.text().trimEnd().slice(answered);
    await ui.when(() => wanted.test(fresh()) && fresh().endsWith(':'), String(wanted));
    answered = ui.text().trimEnd().length;
  }
  async function answer(wanted: RegExp, typed = '') {
    await asked(wanted);
    ui.press(typed, KEYS.enter);
  }
  return { ...ui, asked, answer };
}

test('setup names each kind of failure, lets it be corrected, and never shows a key', async (t) => {
  const sandbox = createSandbox(t);
  const script = [{ status: 404, message: 'The model nope does not exist' }, { status: 402 }, { text: 'OK' }];
  const [model, gone] = await Promise.all([startModelServer(t, script, { key: KEY }), startModelServer(t, [])]);
  await gone.close();
  sandbox.writeSettings({ providers: { deepseek: { base_url: gone.url } } });
  const ui = openSetup(t, sandbox);
  await ui.answer(/Where do your models come from/, '99');
  await ui.answer(/Type a number from 1 to 11/, 'Deep');
  await ui.answer(/DeepSeek API key/, 'sk-wrong-key-0002');
  await ui.answer(/Which model/, 'another');
  await ui.answer(/Model name/, 'nope');
  await ui.answer(/The server could not be reached/);
  await ui.answer(/Address/, `${model.url}/v1`);
  await ui.answer(/The key was refused/);
  await ui.answer(/API key/, KEY);
  await ui.answer(/The model is unknown/);
  await ui.answer(/1 {2}mock/);
  await ui.answer(/credit or quota is used up/, 'try');
  assert.equal(await ui.exit(), 0);
  assert.match(ui.text(), /It answers[\s\S]*Default model: deepseek\/mock/);
  assert.doesNotMatch(ui.output(), /sk-(wrong|right)/);
  assert.deepEqual(settingsOf(sandbox).providers, {
    default: 'deepseek',
    deepseek: { api_key: KEY, model: 'mock', base_url: `${model.url}/v1` },
  });
});

test('a key in the environment is offered first, and copied to disk only when asked', async (t) => {
  const sandbox = createSandbox(t);
  const model = await startModelServer(t, () => ({ text: 'OK' }), { key: KEY });
  sandbox.writeSettings({ providers: { kimi: { base_url: model.url } } });
  for (const way of ['', 'copy']) {
    const ui = openSetup(t, sandbox, { env: { KIMI_API_KEY: KEY } });
    await ui.answer(/1 {2}Kimi {2}key found in KIMI_API_KEY/);
    await ui.answer(/1 {2}Use KIMI_API_KEY/, way);
    await ui.answer(/Which model/);
    assert.equal(await ui.exit(), 0);
    assert.equal(settingsOf(sandbox).providers.kimi.api_key, way ? KEY : undefined);
  }
  assert.equal(model.requests.length, 2);
});

test("local servers that answer are offered with their models, and get no other server's key", async (t) => {
  const sandbox = createSandbox(t);
  const [first, second, gone] = await Promise.all([1, 2, 3].map(() => startModelServer(t, () => ({ text: 'OK' }))));
  await gone!.close();
  sandbox.writeSettings(gone!.settings());
  const env = {
    OLLAMA_HOST: `0.0.0.0:${new URL(first!.url).port}`,
    SNOWPEA_LOCAL_SERVERS: `${gone!.url}, ${second!.url}`,
  };
  const ui = openSetup(t, sandbox, { env, columns: 40 });
  await ui.answer(/1 {2}Local server at \S+\s+mock\n +2 {2}Local server at \S+\s+mock\n +3 {2}Another server/, '2');
  assert.match(ui.text(), /^Enter takes the answer in brackets\.\nNothing is saved/);
  await ui.answer(/1 {2}mock/);
  assert.equal(await ui.exit(), 0);
  assert.deepEqual(settingsOf(sandbox).providers.local, { base_url: `${second!.url}/v1`, model: 'mock' });
  assert.equal(second!.requests[0]!.headers.authorization, undefined);
});

test('Ctrl+C in a later section or a hidden prompt saves nothing and restores the terminal', async (t) => {
  const sandbox = createSandbox(t);
  const model = await startModelServer(t, [{ text: 'OK' }]);
  const command = [
    'sh',
    '-c',
    'a=$(stty -g); "$NODE" "$SNOWPEA" setup --full; echo "code $?"; [ "$a" = "$(stty -g)" ]',
  ];
  const ui = openSetup(t, sandbox, { command, env: { SNOWPEA_LOCAL_SERVERS: model.url } });
  await ui.answer(/1 {2}Local server at/);
  await ui.answer(/Which model/);
  await ui.answer(/web searches/, 'tavily');
  await ui.asked(/API key/);
  ui.press('tvly-half-typed', ctrl('c'));
  assert.equal(await ui.exit(), 0);
  assert.match(ui.text(), /Cancelled\. Nothing was changed\.\ncode 5/);
  assert.ok(!ui.output().includes('half-typed'));
  assert.ok(!existsSync(join(sandbox.home, 'settings.json')));
});

for (const TERM of ['xterm', 'dumb'])
  test(`what is typed during the trial is neither shown nor used (${TERM})`, async (t) => {
    const sandbox = createSandbox(t);
    const model = await startModelServer(t, [
      () => {
        ui.press('sk-early', KEYS.enter, 'sk-early');
        return { status: 402 };
      },
    ]);
    const ui = openSetup(t, sandbox, { env: { TERM, SNOWPEA_LOCAL_SERVERS: model.url } });
    await ui.answer(/1 {2}Local server at/);
    await ui.answer(/Which model/);
    await ui.answer(/What now/, 'save');
    assert.equal(await ui.exit(), 0);
    assert.ok(!ui.output().includes('sk-early'));
  });

test('the search and tools sections can be asked alone', async (t) => {
  const sandbox = createSandbox(t);
  const search = openSetup(t, sandbox, { args: ['setup', 'search'] });
  await search.answer(/web searches/, 'tavily');
  await search.answer(/API key/, 'tvly-dummy-1');
  assert.equal(await search.exit(), 0);
  const tools = openSetup(t, sandbox, { args: ['setup', 'tools'] });
  await tools.answer(/Tools on: file/, 'browser');
  await tools.answer(/no tool category "browser"/, '-git');
  assert.equal(await tools.exit(), 0);
  assert.deepEqual(settingsOf(sandbox).search, {
    provider: 'tavily',
    credentials: { tavily: { api_key: 'tvly-dummy-1' } },
  });
  assert.match((await sandbox.run(['tools', 'list'])).stdout, /git_status +git +read +inactive/);
});
