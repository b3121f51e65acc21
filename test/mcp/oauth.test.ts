import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startProtectedServer } from '../../fixtures/mcp/protected-server.ts';
import { openSession } from '../support/rpc.ts';
import { until } from '../support/sandbox.ts';
import { ask, obedient } from './support.ts';

const files = { '../browser.js': 'fetch(process.argv[2])' };
const greet = ['mcp__remote__greet', { who: 'pea' }] as const;

test('signing in gives a private token that is renewed when refused, until the user signs out', async (t) => {
  const { sandbox, mcp, result } = await obedient(t, { files });
  const server = await startProtectedServer(t);
  await mcp('add', 'remote', '--url', server.url, '--header', 'X-Team: peas');
  assert.match((await sandbox.run(['mcp', 'test', 'remote'])).stderr, /snowpea mcp login remote/);
  assert.equal(server.seenByAuthorisation.length, 0);

  const login = await sandbox.run(['mcp', 'login', 'remote'], { env: { BROWSER: `node ${sandbox.root}/browser.js` } });
  assert.equal(login.stdout, 'Signed in to MCP server remote.\n', login.stderr);
  const path = join(sandbox.home, 'mcp-credentials.json');
  assert.deepEqual([statSync(path).mode & 0o777, JSON.parse(sandbox.read(path)).format], [0o600, 1]);
  await sandbox.run(['daemon', 'stop']);
  await mcp('test', 'remote');
  assert.equal((await result(...greet)).output, 'Hello, pea');
  assert.equal((await result(greet[0], { who: [...server.accessTokens][0] })).output, 'Hello, [masked key]');

  server.accessTokens.clear();
  const together = await Promise.all([1, 2, 3].map(() => result(...greet)));
  assert.deepEqual(
    together.map(({ output }) => output),
    Array(3).fill('Hello, pea'),
  );
  assert.ok(server.counts.renewals > 0);
  assert.ok(server.seenByServer.every((headers) => headers['x-team'] === 'peas'));
  assert.ok(server.seenByAuthorisation.every((headers) => !headers['x-team']));

  await mcp('logout', 'remote');
  assert.deepEqual(JSON.parse(sandbox.read(path)).servers, {});
  assert.match((await result(...greet)).error, /snowpea mcp login remote/);
});

test('/mcp login ignores an answer of another sign-in, and a revoked sign-in asks for a new one', async (t) => {
  const { sandbox, mcp, result } = await obedient(t);
  const server = await startProtectedServer(t);
  await mcp('add', 'remote', '--url', server.url);
  assert.match((await sandbox.turn('/mcp login remote')).payloads('error')[0].message, /No browser.*in a shell/);

  const login = sandbox.start(['-c', '/mcp login remote'], { env: { BROWSER: 'true' } });
  const page = new URL((await until(() => /(http:\S+)\n/.exec(login.output.stdout)))[1]!);
  assert.equal((await fetch(`${page.searchParams.get('redirect_uri')}?code=x&state=y`)).status, 400);
  assert.equal((await fetch(page)).status, 200);
  assert.match((await login.done).stdout, /Signed in to MCP server remote/);
  await until(async () => (await mcp('list')).includes('ready'));
  assert.equal((await sandbox.turn(ask(...greet))).payloads('tool.result')[0].output, 'Hello, pea');

  server.accessTokens.clear();
  server.refreshTokens.clear();
  assert.match((await result(...greet)).error, /snowpea mcp login remote/);
});

test("a header takes its token from the client's environment, and an unset variable is named", async (t) => {
  const { sandbox, mcp } = await obedient(t);
  const server = await startProtectedServer(t);
  server.accessTokens.add('dummy-token-1');
  await mcp('add', 'remote', '--url', server.url, '--header', `Authorization=Bearer \${TEAM_TOKEN}`);
  const tested = (TEAM_TOKEN?: string) => sandbox.run(['mcp', 'test', 'remote'], { env: { TEAM_TOKEN } });
  assert.match((await tested()).stderr, /Not set in your environment: TEAM_TOKEN/);
  assert.match((await tested('two\nlines')).stderr, /header Authorization holds a line break/);
  assert.equal(server.seenByServer.length, 0);
  assert.match((await tested('dummy-token-2')).stderr, /refused its Authorization header/);
  assert.match((await tested('dummy-token-1')).stdout, /offers 1 tool/);
});

test('a client registered by hand signs in from a pasted address', async (t) => {
  const { sandbox, declare, mcp } = await obedient(t);
  const server = await startProtectedServer(t);
  server.redirects.set('by-hand', 'http://localhost:8123/callback');
  declare({ remote: { url: server.url, oauth: { clientId: 'by-hand', callbackPort: 8123 } } });
  const { client } = await openSession(sandbox);
  const { url } = await client.call('mcp.startLogin', {
    workdir: sandbox.project,
    action: 'login',
    operands: ['remote'],
  });
  const answer = (await fetch(url, { redirect: 'manual' })).headers.get('location')!;
  await client.call('mcp.finishLogin', { answer });
  await until(async () => /ready +1/.test(await mcp('list')));
  assert.equal(server.redirects.size, 1);
});
