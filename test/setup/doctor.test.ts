import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createSandbox, type RunOptions, type Sandbox } from '../support/sandbox.ts';
import { scripted } from '../support/scripted.ts';
import { openTerminal } from '../support/terminal.ts';

async function doctor(sandbox: Sandbox, args: string[] = [], options?: RunOptions) {
  const { code, stdout } = await sandbox.run(['doctor', '--json', ...args], options);
  const { ok, checks } = JSON.parse(stdout);
  assert.equal(code, ok ? 0 : 2);
  const rows: Record<string, string> = {};
  for (const { name, status, detail, fix = '' } of checks) rows[name] = `${status}: ${detail} ${fix}`.trim();
  return { ok, rows, stdout };
}

test('doctor examines a local server, and asks its model only with --check', async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: 'OK' }, { status: 402 }], { window: 64_000 });
  const { ok, rows } = await doctor(sandbox);
  assert.ok(ok);
  assert.equal(rows.model, 'ok: local/mock, from the settings');
  assert.equal(rows.window, 'ok: 64,000 tokens');
  for (const name of ['node', 'daemon', 'settings', 'server', 'git', 'bash', 'ripgrep', 'search'])
    assert.match(rows[name]!, /^ok/);
  assert.equal(model.requests.length, 0);
  assert.equal((await doctor(sandbox, ['--check'])).rows.request, 'ok: The model answers.');
  assert.match((await doctor(sandbox, ['--check'])).rows.request!, /^fail: .*quota is used up/);
  await model.close();
  assert.match((await doctor(sandbox)).rows.server!, /^fail: Nothing is listening/);
});

test('doctor names where keys come from and what is missing, and shows no secret', async (t) => {
  const sandbox = createSandbox(t, {
    '.snowpea/settings.json': JSON.stringify({ providers: { xai: { api_key: 'sk-secret-project' } } }),
  });
  assert.match((await doctor(sandbox)).rows.model!, /^fail: No model is set up\. Run `snowpea setup`/);
  sandbox.writeSettings({ providers: { anthropic: { api_key: 'sk-secret-saved' } }, search: { provider: 'tavily' } });
  chmodSync(sandbox.home, 0o755);
  chmodSync(join(sandbox.home, 'settings.json'), 0o644);
  const env = {
    ANTHROPIC_API_KEY: 'sk-secret-env',
    HTTPS_PROXY: 'http://me:secret@proxy.invalid:3128',
    PATH: sandbox.root,
  };
  const { ok, rows, stdout } = await doctor(sandbox, [], { env });
  assert.ok(ok);
  assert.doesNotMatch(stdout, /secret/);
  assert.equal(rows.key, 'ok: from settings.json, which outranks ANTHROPIC_API_KEY');
  assert.equal(rows.proxy, 'ok: http://proxy.invalid:3128');
  assert.match(rows.home!, /^warn: .*chmod/);
  assert.match(rows.git!, /^warn: .*Install git/);
  assert.match(rows.project!, /^warn: .*providers\.xai.*snowpea trust/);
  assert.match(rows.search!, /^warn: .*setup search/);
});

test('doctor still reports when the settings are broken or the daemon cannot start', async (t) => {
  const sandbox = createSandbox(t, { 'not-a-folder': '' });
  sandbox.write(join(sandbox.home, 'settings.json'), '{\n"providers": {"xai": {"api_key": "sk-secret-1"}},\n}');
  const broken = await doctor(sandbox);
  assert.match(broken.rows.settings!, /^fail: .*settings\.json, line 3/);
  assert.match(`${broken.rows.model} ${broken.rows.git}`, /^skipped: .* ok: /);
  assert.doesNotMatch(broken.stdout, /secret/);
  const homeless = await doctor(sandbox, ['--home', 'not-a-folder']);
  assert.match(
    `${homeless.rows.node} ${homeless.rows.home} ${homeless.rows.daemon}`,
    /^ok: .* fail: .*not a folder.* fail: /,
  );
});

test('doctor wraps its advice to the terminal, under its own column', async (t) => {
  const ui = openTerminal(t, createSandbox(t), { args: ['doctor'], columns: 50 });
  assert.equal(await ui.exit(), 2);
  assert.match(
    ui.text(),
    /✗ model +No model is set up\.\n {12,}Run `snowpea setup`, or set a key.*\n {12,}\S.*API_KEY\./,
  );
});
