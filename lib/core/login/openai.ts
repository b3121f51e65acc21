// Sign in with ChatGPT, as OpenAI offers it to open-source apps: each user registers a client of their own.
import * as z from 'zod/mini';
import type { AuthServer } from './auth-server.ts';
import type { Flow } from './flow.ts';
import type { Grant } from './logins.ts';

const REGISTRATION_CLIENT = 'dynamic_agent_client';
const RESOURCE = 'https://api.openai.com/v1';
const PLAN_SCOPE = 'chatgpt.tokens.use.direct';
const SCOPE = `openid profile email offline_access resource.invoke ${PLAN_SCOPE}`;
const USUAL_PORT = 1455;
const CLOCK_TOLERANCE_SEC = 300;

const tokenAnswer = z.object({
  access_token: z.string().check(z.minLength(1)),
  refresh_token: z.nullish(z.string()),
  id_token: z.nullish(z.string()),
  scope: z.nullish(z.string()),
  expires_in: z._default(z.number(), 3600),
});
type Tokens = z.infer<typeof tokenAnswer>;

async function requestTokens(server: AuthServer, fields: Record<string, string>): Promise<Tokens> {
  const form = new URLSearchParams({ ...fields, resource: RESOURCE });
  const answer = tokenAnswer.safeParse(await server.request('/api/accounts/oauth/token', form));
  if (!answer.success) throw server.refusal('gave no access token');
  return answer.data;
}

function grantOf({ access_token, expires_in }: Tokens, clientId: string, refreshToken: string): Grant {
  return { token: access_token, renewal: { clientId, refreshToken, expiresAt: Date.now() + expires_in * 1000 } };
}

/** Checks the ID token's signature, issuer, audience, expiry and nonce, and returns the account that it names. */
async function verifyIdentity(server: AuthServer, idToken: string, audience: string, nonce: string): Promise<string> {
  const { createLocalJWKSet, jwtVerify } = await import('jose');
  const keys = (await server.request('/.well-known/jwks.json')) as Parameters<typeof createLocalJWKSet>[0];
  try {
    const { payload } = await jwtVerify(idToken, createLocalJWKSet(keys), {
      issuer: server.url,
      audience,
      requiredClaims: ['sub', 'exp'],
      clockTolerance: CLOCK_TOLERANCE_SEC,
    });
    if (payload.nonce !== nonce) throw new Error('its nonce belongs to another attempt');
    return String(payload.email ?? payload.sub);
  } catch (error) {
    throw server.refusal(`gave an ID token that is not valid (${(error as Error).message})`);
  }
}

export const openai: Flow = {
  async start({ server, logins, port = USUAL_PORT, state, verifier, challenge }) {
    const registered = logins.grantOf('openai')?.renewal?.clientId;
    const redirect_uri = `http://127.0.0.1:${port}/auth/callback`;
    const nonce = crypto.randomUUID();
    return {
      url: server.page('/api/accounts/authorize', {
        client_id: registered ?? REGISTRATION_CLIENT,
        agent_name_hint: registered ? undefined : 'snowpea',
        ext_agent_host_id: await logins.hostId(),
        response_type: 'code',
        redirect_uri,
        resource: RESOURCE,
        scope: SCOPE,
        state,
        nonce,
        ...challenge,
      }),
      paste: 'address',
      read(answer) {
        const query = new URLSearchParams(/\?([^#]*)/.exec(answer)?.[1]);
        return query.get('state') === state ? query : undefined;
      },
      async redeem(code, query) {
        const client_id = query.get('client_id') || registered;
        if (!client_id || client_id === REGISTRATION_CLIENT) throw server.refusal('issued no client id');
        if (registered && client_id !== registered) {
          throw server.refusal('is for another account; sign out first with `snowpea provider logout openai`');
        }
        const fields = { grant_type: 'authorization_code', client_id, code, code_verifier: verifier, redirect_uri };
        const tokens = await requestTokens(server, fields);
        const account = await verifyIdentity(server, tokens.id_token ?? '', client_id, nonce);
        if (!(tokens.scope ?? query.get('scope'))?.split(' ').includes(PLAN_SCOPE)) {
          throw server.refusal('did not allow the use of your ChatGPT plan, which must be Plus or Pro');
        }
        if (!tokens.refresh_token) throw server.refusal('gave no refresh token');
        return { ...grantOf(tokens, client_id, tokens.refresh_token), account };
      },
    };
  },

  async renew(server, { clientId, refreshToken }) {
    const fields = { grant_type: 'refresh_token', client_id: clientId, refresh_token: refreshToken };
    const tokens = await requestTokens(server, fields);
    return grantOf(tokens, clientId, tokens.refresh_token || refreshToken);
  },

  revoke: (server, { clientId, refreshToken }) =>
    server.request(
      '/api/accounts/oauth/revoke',
      new URLSearchParams({ token: refreshToken, token_type_hint: 'refresh_token', client_id: clientId }),
    ),
};
