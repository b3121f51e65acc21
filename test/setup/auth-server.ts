// OpenAI's and OpenRouter's authorisation servers on 127.0.0.1, refusing what their documentation rules out.
import assert from 'node:assert/strict';
import { createHash, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'node:test';

const RESOURCE = 'https://api.openai.com/v1';
const SCOPE = 'openid profile email offline_access resource.invoke chatgpt.tokens.use.direct';
const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');

/** What a test may bend. */
export interface Conduct {
  claims?: object;
  scope?: string;
  badSignature?: boolean;
  denied?: boolean;
  lifetime?: number;
  /** Awaited before a refresh is answered. */
  beforeRefresh?(): Promise<unknown>;
}

export async function startAuthServer(t: TestContext) {
  const conduct: Conduct = {};
  const attempts = new Map<string, Record<string, string>>();
  const seen = { authorizations: [] as Record<string, string>[], refreshes: 0, revoked: [] as string[] };
  const current = { access: '', refresh: '', client: '' };

  /** What the browser ends on once the user has agreed: an address, or for OpenRouter without a callback a code. */
  function approve(page: string) {
    const { origin, pathname, searchParams } = new URL(page);
    const query = Object.fromEntries(searchParams);
    const code = randomUUID();
    assert.equal(origin, url);
    assert.equal(query.code_challenge_method, 'S256');
    seen.authorizations.push(query);
    attempts.set(code, query);
    if (pathname === '/auth') return query.callback_url ? `${query.callback_url}?code=${code}` : code;

    assert.equal(pathname, '/api/accounts/authorize');
    assert.deepEqual([query.response_type, query.resource, query.scope], ['code', RESOURCE, SCOPE]);
    assert.match(query.redirect_uri!, /^http:\/\/127\.0\.0\.1:\d+\/auth\/callback$/);
    assert.match(query.ext_agent_host_id!, /^urn:uuid:[\da-f-]{36}$/);
    assert.ok(query.state && query.nonce);
    const back = `${query.redirect_uri}?state=${query.state}`;
    if (conduct.denied) return `${back}&error=access_denied`;
    if (query.client_id !== 'dynamic_agent_client') {
      assert.equal(query.client_id, current.client);
      return `${back}&code=${code}`;
    }
    assert.equal(query.agent_name_hint, 'snowpea');
    current.client = `oaiapp_${randomUUID()}`;
    return `${back}&code=${code}&client_id=${current.client}`;
  }

  function redeem({ code = '', code_verifier = '' }: Record<string, string>) {
    const attempt = attempts.get(code);
    attempts.delete(code);
    assert.match(code_verifier, /^[\w.~-]{43,128}$/);
    assert.equal(createHash('sha256').update(code_verifier).digest('base64url'), attempt?.code_challenge);
    return attempt!;
  }

  function idToken(nonce?: string) {
    const exp = Date.now() / 1000 + 3600;
    const claims = { iss: url, aud: current.client, sub: 'u1', email: 'user@example.test', exp, nonce };
    const body = `${encode({ alg: 'RS256', kid: 'k1' })}.${encode({ ...claims, ...conduct.claims })}`;
    const signature = sign('sha256', Buffer.from(conduct.badSignature ? 'other' : body), keys.privateKey);
    return `${body}.${signature.toString('base64url')}`;
  }

  async function tokens(form: Record<string, string>) {
    assert.deepEqual([form.client_id, form.resource], [current.client, RESOURCE]);
    let id_token: string | undefined;
    if (form.grant_type === 'refresh_token') {
      seen.refreshes++;
      assert.equal(form.refresh_token, current.refresh);
      current.refresh = '';
      await conduct.beforeRefresh?.();
    } else {
      const attempt = redeem(form);
      assert.deepEqual([form.grant_type, form.redirect_uri], ['authorization_code', attempt.redirect_uri]);
      id_token = idToken(attempt.nonce);
    }
    Object.assign(current, { access: `access-${randomUUID()}`, refresh: `refresh-${randomUUID()}` });
    const { scope = SCOPE, lifetime: expires_in = 3600 } = conduct;
    return { access_token: current.access, refresh_token: current.refresh, id_token, scope, expires_in };
  }

  function answer(route: string, type: string | undefined, body: string) {
    if (route === 'GET /.well-known/jwks.json')
      return { keys: [{ ...keys.publicKey.export({ format: 'jwk' }), kid: 'k1' }] };
    if (route === 'POST /api/v1/auth/keys') {
      assert.deepEqual([type, JSON.parse(body).code_challenge_method], ['application/json', 'S256']);
      redeem(JSON.parse(body));
      current.access = `sk-or-${randomUUID()}`;
      return { key: current.access };
    }
    assert.equal(type, 'application/x-www-form-urlencoded');
    const form = Object.fromEntries(new URLSearchParams(body));
    if (route === 'POST /api/accounts/oauth/token') return tokens(form);
    assert.deepEqual([route, form.client_id], ['POST /api/accounts/oauth/revoke', current.client]);
    seen.revoked.push(form.token!);
    return {};
  }

  const server = createServer(async (request, response) => {
    try {
      const json = await answer(
        `${request.method} ${request.url}`,
        request.headers['content-type'],
        await text(request),
      );
      response.end(JSON.stringify(json));
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: 'invalid_grant', error_description: String(error) }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  t.after(() => server.close().closeAllConnections());
  return { url, approve, conduct, seen, current };
}
