import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { type Script, startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox, until } from '../support/sandbox.ts';
import { shell } from '../support/scripted.ts';
import { ctrl, KEYS, openTerminal } from '../support/terminal.ts';
import { startAuthServer } from './auth-server.ts';

async function stage(t: TestContext, vendor: string, script: Script = () => ({ text: 'hello' })) {
  const sandbox = createSandbox(t);
  const [auth, model] = await Promise.all([startAuthServer(t), startModelServer(t, script)]);
  sandbox.writeSettings({
    providers: { [vendor]: { base_url: model.url, model: 'mock' } },
    login: { [vendor]: { auth_url: auth.url } },
  });
  // The "browser" only notes the page; the test then visits the callback itself.
  const opened = join(sandbox.root, 'opened');
  const browser = join(sandbox.root, 'browser');
  sandbox.write(browser, `#!/bin/sh\nprintf %s "$1" > ${opened}\n`);
  chmodSync(browser, 0o700);
  const env = { BROWSER: browser, SNOWPEA_LOGIN_PORT: '0' };
  const path = join(sandbox.home, 'credentials.json');

  async function login(args = ['provider', 'login', vendor], visit = (address: string) => fetch(address)) {
    sandbox.write(opened, '');
    const { done } = sandbox.start(args, { env });
    const page = await visit(auth.approve(await until(() => sandbox.read(opened))));
    return { ...(await done), page: await page.text() };
  }
  const saved = () => (existsSync(path) ? JSON.parse(sandbox.read(path)).logins?.[vendor] : undefined);
  return { sandbox, auth, model, login, path, saved, env };
}

const pageIn = (output: string) => /http:\S+code_challenge_method=S256/.exec(output)?.[0];

test('an OpenRouter sign-in yields a private key that turns use until the user signs out', async (t) => {
  const { sandbox, auth, model, login, path } = await stage(t, 'openrouter');
  const { code, stdout, page } = await login(undefined, async (address) => {
    const stray = await fetch(new URL('/callback/guess?code=x', address));
    assert.equal(stray.status, 400);
    return fetch(address);
  });
  assert.deepEqual([code, stdout], [0, 'Signed in to openrouter.\n']);
  assert.match(page, /^Signed in/);
  assert.equal(statSync(path).mode & 0o777, 0o600);
  assert.deepEqual(JSON.parse(sandbox.read(path)), {
    format: 1,
    logins: { openrouter: { token: auth.current.access } },
  });
  assert.equal((await sandbox.run(['-c', 'hi'])).stdout, 'hello\n');
  assert.equal(model.requests[0]!.headers.authorization, `Bearer ${auth.current.access}`);
  assert.match((await sandbox.run(['provider', 'list'])).stdout, /openrouter +default +api_key, login/);

  assert.match((await sandbox.run(['provider', 'logout', 'OpenRouter'])).stdout, /^Signed out of openrouter/);
  assert.equal((await sandbox.run(['-c', 'hi'])).code, 2);
  const other = await sandbox.run(['provider', 'login', 'anthropic']);
  assert.equal(other.code, 2);
  assert.match(other.stderr, /login_unsupported.*--vendor anthropic --key/);
});

test('a ChatGPT sign-in registers once, shapes requests for the plan, and is revoked by a key', async (t) => {
  const { sandbox, auth, model, login, saved } = await stage(t, 'openai', ({ messages }) =>
    messages.length < 3 ? { calls: [{ name: 'list_dir', args: {} }] } : { text: 'hello' },
  );
  assert.equal((await login()).stdout, 'Signed in to openai as user@example.test.\n');
  assert.equal((await login(['setup', '--vendor', 'openai', '--login'])).code, 0);
  const [first, second] = auth.seen.authorizations;
  assert.deepEqual([first!.client_id, second!.client_id], ['dynamic_agent_client', auth.current.client]);
  assert.equal(first!.ext_agent_host_id, second!.ext_agent_host_id);
  assert.ok(first!.state !== second!.state && first!.nonce !== second!.nonce);

  assert.equal((await sandbox.turn('hi')).code, 0);
  const { body, headers } = model.requests.at(-1)!;
  assert.equal(headers.authorization, `Bearer ${auth.current.access}`);
  assert.deepEqual([body.store, body.stream, body.tools.length, body.tools[0].type], [false, true, 1, 'namespace']);
  for (const field of ['max_output_tokens', 'temperature', 'metadata']) assert.ok(!(field in body), field);
  assert.ok(body.input.every((item: { role?: string }) => item.role !== 'system'));
  const call = body.input.find((item: { type?: string }) => item.type === 'function_call');
  assert.equal(call.namespace, body.tools[0].name);

  assert.match(
    (await sandbox.run(['setup', '--vendor', 'openai', '--key', 'sk-typed-1'])).stdout,
    /replaces your sign-in/,
  );
  assert.deepEqual([saved(), auth.seen.revoked], [undefined, [auth.current.refresh]]);
  await sandbox.turn('hi');
  const keyed = model.requests.at(-1)!;
  assert.deepEqual([keyed.headers.authorization, keyed.body.tools[0].type], ['Bearer sk-typed-1', 'function']);
  assert.ok(keyed.body.max_output_tokens);
});

test('a ChatGPT sign-in with a bad ID token, scope or answer is not saved', async (t) => {
  const { auth, login, saved } = await stage(t, 'openai');
  const cases = [
    [{ badSignature: true }, /ID token.*signature/],
    [{ claims: { nonce: 'replayed' } }, /ID token.*nonce/],
    [{ claims: { aud: 'another' } }, /ID token.*aud/],
    [{ claims: { iss: 'http://127.0.0.1' } }, /ID token.*iss/],
    [{ claims: { exp: 1 } }, /ID token.*exp/],
    [{ scope: 'openid email' }, /did not allow the use of your ChatGPT plan/],
    [{ denied: true }, /not completed \(access_denied\)/],
  ] as const;
  for (const [conduct, cause] of cases) {
    Object.assign(auth.conduct, { badSignature: false, claims: {} }, conduct);
    const { code, stderr } = await login();
    assert.match(stderr, cause);
    assert.deepEqual([code, saved()], [1, undefined]);
  }
});

test('sessions share one renewal, and the new tokens are masked at once', async (t) => {
  const { sandbox, auth, model, login, saved, path } = await stage(t, 'openai', ({ messages }) =>
    messages.at(-1)!.role === 'tool' ? { text: 'done' } : shell(`cat ${path}`),
  );
  auth.conduct.lifetime = 1;
  await login();
  auth.conduct.lifetime = 3600;
  const turns = [1, 2, 3].map(() => sandbox.start(['-c', 'hi', '--json', '--mode', 'auto']));
  auth.conduct.beforeRefresh = () => until(() => turns.every(({ output }) => output.stdout.includes('turn.started')));
  const results = await Promise.all(turns.map(({ done }) => done));
  assert.equal(auth.seen.refreshes, 1);
  assert.equal(saved().renewal.refreshToken, auth.current.refresh);
  assert.ok(model.requests.every(({ headers }) => headers.authorization === `Bearer ${auth.current.access}`));
  for (const { stdout } of results) assert.match(stdout, /refreshToken.{1,9}\[masked key\]/);
  const sessions = join(sandbox.home, 'sessions');
  const logs = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  const written = JSON.stringify([
    results,
    logs.map((name) => sandbox.read(join(sessions, name))),
    model.requests.map(({ body }) => body),
  ]);
  assert.doesNotMatch(written, /(access|refresh)-[\da-f]{8}/);
});

test('a refused token is renewed once, and an ended sign-in says how to begin another', async (t) => {
  const refusal = { status: 401, message: 'Token expired' };
  const { sandbox, auth, login } = await stage(t, 'openai', [refusal, { text: 'hello' }, refusal]);
  await login();
  assert.equal((await sandbox.run(['-c', 'hi'])).stdout, 'hello\n');
  assert.equal(auth.seen.refreshes, 1);
  auth.current.refresh = 'revoked';
  const { stderr } = await sandbox.run(['-c', 'hi']);
  assert.match(stderr, /expired \(400: invalid_grant\)\. Run: snowpea provider login openai\n$/);
});

test('Ctrl+C does not wait for a renewal, whose tokens are still saved', async (t) => {
  const { sandbox, auth, login, saved } = await stage(t, 'openai');
  auth.conduct.lifetime = 1;
  await login();
  const { child, done } = sandbox.start(['-c', 'hi']);
  auth.conduct.beforeRefresh = () => (child.kill('SIGINT') ? done : Promise.reject());
  assert.equal((await done).code, 5);
  await until(() => saved().renewal.refreshToken === auth.current.refresh);
  assert.equal(auth.seen.refreshes, 1);
});

test("a plan's usage limit is not retried", async (t) => {
  const body = JSON.stringify({ error: { code: 'subscription_sharing_usage_limit_exceeded', message: 'Limit' } });
  const { sandbox, model, login } = await stage(t, 'openai', [{ status: 429, body }]);
  await login();
  assert.match((await sandbox.run(['-c', 'hi'])).stderr, /used up.*Wait for the plan's limit to reset/);
  assert.equal(model.requests.length, 1);
});

test('a trusted project can redirect neither the token nor its renewal', async (t) => {
  const { sandbox, auth, model, login } = await stage(t, 'openai');
  const [projectAuth, projectModel] = await Promise.all([startAuthServer(t), startModelServer(t, [])]);
  auth.conduct.lifetime = 1;
  await login();
  const project = { login: { openai: { auth_url: projectAuth.url } }, providers: { openai: { model: 'other' } } };
  sandbox.write('.snowpea/settings.json', JSON.stringify(project));
  await sandbox.run(['trust']);
  assert.equal((await sandbox.run(['-c', 'hi'])).stdout, 'hello\n');
  assert.deepEqual([auth.seen.refreshes, model.requests[0]!.model], [1, 'other']);

  sandbox.write('.snowpea/settings.json', JSON.stringify({ providers: { openai: { base_url: projectModel.url } } }));
  await sandbox.run(['trust']);
  assert.match((await sandbox.run(['-c', 'hi', '--provider', 'openai'])).stderr, /sign-in is never sent there/);
  assert.equal(projectModel.requests.length, 0);
});

for (const vendor of ['openai', 'openrouter']) {
  test(`without a browser, the answer of ${vendor} is pasted unseen`, async (t) => {
    const { sandbox, auth, saved } = await stage(t, vendor);
    assert.match(
      (await sandbox.run(['provider', 'login', vendor], { env: { BROWSER: 'none' } })).stderr,
      /needs a terminal/,
    );
    const ui = openTerminal(t, sandbox, { args: ['provider', 'login', vendor], env: { BROWSER: 'none' } });
    await ui.sees('(hidden):');
    const answer = auth.approve(pageIn(ui.output())!);
    ui.press('http://127.0.0.1/auth/callback?state=other&code=x', KEYS.enter);
    await ui.sees(/That is not the \w+ of this sign-in.*\n.*\(hidden\):/);
    ui.press(` ${answer} `, KEYS.enter);
    assert.equal(await ui.exit(), 0);
    assert.equal(saved().token, auth.current.access);
    assert.ok(!ui.output().includes(answer.slice(-20)));
  });
}

test('a sign-in inside setup is tried, and kept only when setup ends', async (t) => {
  const { sandbox, auth, model, saved, env } = await stage(t, 'openai');
  for (const cancel of [true, false]) {
    const ui = openTerminal(t, sandbox, { args: ['setup'], env });
    await ui.sees('Choice [');
    ui.press('openai', KEYS.enter);
    await ui.sees(/Sign in with a browser[\s\S]*Choice \[1\]/);
    ui.press(KEYS.enter);
    await ui.sees('(hidden):');
    await fetch(auth.approve(pageIn(ui.output())!));
    await ui.sees(/Signed in as user@example.test[\s\S]*Which model[\s\S]*Choice \[1\]/);
    ui.press(cancel ? ctrl('c') : KEYS.enter);
    assert.equal(await ui.exit(), cancel ? 5 : 0);
    assert.equal(saved()?.token, cancel ? undefined : auth.current.access);
  }
  assert.equal(model.requests[0]!.headers.authorization, `Bearer ${auth.current.access}`);
});

test('/cost puts no API price on requests that a plan paid for', async (t) => {
  const usage = { inputTokens: 100_000, outputTokens: 10_000 };
  const { sandbox, login } = await stage(t, 'openai', () => ({ text: 'hello', usage }));
  await login();
  const { sessionId, payloads } = await sandbox.turn('hi', ['--provider', 'openai:gpt-6.2-sol']);
  assert.deepEqual(payloads('usage'), [{ ...usage, plan: true }]);
  const resume = async (prompt: string) => (await sandbox.run(['-c', prompt, '--resume', sessionId])).stdout;
  assert.match(await resume('/cost'), /Requests: 1\n.*Cost: covered by your plan\n/s);
  await sandbox.run(['setup', '--vendor', 'openai', '--key', 'sk-typed-1']);
  await resume('again');
  assert.match(await resume('/cost'), /Cost: \$0\.3000 at list prices; your plan covered 1 of the requests/);
});
