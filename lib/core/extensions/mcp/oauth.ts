import {
  type AuthProvider,
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { SnowpeaError } from '../../../protocol/errors.ts';
import type { Secrets } from '../../settings/secrets.ts';
import { clip } from '../../tools/bounds.ts';
import { causeCode } from './cause.ts';
import { type Grant, grantFor, saveGrant, secretsOf } from './credentials.ts';
import { fetchFor, serverUrl } from './http-transport.ts';
import type { Launch } from './launch.ts';

const REQUEST_TIMEOUT_MS = 20_000;
/** Where nothing listens, the user copies the address of a page that fails to load. */
const UNATTENDED_PORT = 14_550;

/** Lets the MCP client's own flow work on `grant`, in memory. */
function providerFor(grant: Grant, state?: string, onPage: (url: URL) => void = () => {}): OAuthClientProvider {
  let verifier = '';
  return {
    redirectUrl: grant.redirectUrl,
    clientMetadata: {
      client_name: 'snowpea',
      redirect_uris: [grant.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => state ?? '',
    clientInformation: () => grant.client,
    saveClientInformation: (client) => void Object.assign(grant, { client }),
    discoveryState: () => grant.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(grant, { discovery }),
    tokens: () => grant.tokens,
    saveTokens: (tokens) => void Object.assign(grant, { tokens }),
    codeVerifier: () => verifier,
    saveCodeVerifier(saved) {
      verifier = saved;
    },
    redirectToAuthorization: onPage,
  };
}

function limitedFetch(launch: Launch): ReturnType<typeof fetchFor> {
  const send = fetchFor(launch);
  return (url, init) => send(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
}

const renewals = new Map<string, Promise<void>>();

/** Sends the stored token, and renews it when it is refused. It never opens a browser. */
export function storedSignIn(home: string, launch: Launch, secrets: Secrets): AuthProvider {
  const { url } = launch.entry;

  async function renew(): Promise<void> {
    const stored = grantFor(home, url);
    if (!stored?.tokens?.refresh_token) throw new UnauthorizedError();
    const grant = { ...stored };
    const result = await auth(providerFor(grant), { serverUrl: url, fetchFn: limitedFetch(launch) }).catch(() => {});
    if (result !== 'AUTHORIZED') throw new UnauthorizedError();
    // The user may have signed out meanwhile.
    if (grantFor(home, url)?.tokens?.refresh_token === stored.tokens.refresh_token) await saveGrant(home, url, grant);
  }

  return {
    async token() {
      const grant = grantFor(home, url);
      if (grant) secrets.add(secretsOf(grant));
      return grant?.tokens?.access_token;
    },
    onUnauthorized() {
      // A refresh token may work only once, so all callers share one renewal.
      const shared = renewals.get(url) ?? renew().finally(() => renewals.delete(url));
      renewals.set(url, shared);
      return shared;
    },
  };
}

export interface SignIn {
  url: string;
  /** Takes the address that the browser ended on, and stores the tokens. */
  finish(answer: string): Promise<void>;
}

/** An earlier sign-in stays in use until this one has finished. */
export async function startSignIn(home: string, launch: Launch, listening: number | undefined): Promise<SignIn> {
  const { url, oauth: { clientId, callbackPort } = {} } = launch.entry;
  const fail = (error: Error): never => {
    const reason = clip(causeCode(error) ?? error.message, 300).replace(/\.$/, '');
    throw new SnowpeaError('provider_error', `Signing in to MCP server ${launch.name} failed: ${reason}.`);
  };
  if (callbackPort && listening && listening !== callbackPort) fail(new Error(`port ${callbackPort} is in use`));
  // Clients registered by hand for other agents have this form of address.
  const origin = callbackPort ? `localhost:${callbackPort}` : `127.0.0.1:${listening ?? UNATTENDED_PORT}`;
  const grant: Grant = {
    redirectUrl: `http://${origin}/callback`,
    client: clientId ? { client_id: clientId } : undefined,
  };
  const state = crypto.randomUUID();
  let page: URL | undefined;
  const provider = providerFor(grant, state, (address) => {
    page = address;
  });
  const options = await challengeOf(launch).catch(fail);
  await auth(provider, options).catch(fail);
  // The server chooses this address, and a browser opener would run other kinds.
  if (!page || !/^https?:$/.test(page.protocol)) return fail(new Error('it gave no web page to sign in at'));

  return {
    url: page.href,
    async finish(answer) {
      const query = URL.parse(answer.trim())?.searchParams;
      if (query?.get('state') !== state) {
        throw new SnowpeaError('invalid_params', 'That is not the address of this sign-in. Copy all of it.');
      }
      const authorizationCode = query.get('code') || fail(new Error(query.get('error') ?? 'no code came back'));
      await auth(provider, { ...options, authorizationCode, iss: query.get('iss') ?? undefined }).catch(fail);
      await saveGrant(home, url, grant);
    },
  };
}

/** A server's refusal of a request without a token says where to sign in, and for which scope. */
async function challengeOf(launch: Launch): Promise<Parameters<typeof auth>[1]> {
  const fetchFn = limitedFetch(launch);
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const ping = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) };
  const response = await fetchFn(serverUrl(launch), { headers, ...(launch.entry.type === 'http' && ping) });
  await response.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  return { serverUrl: launch.entry.url, resourceMetadataUrl, scope, fetchFn };
}
