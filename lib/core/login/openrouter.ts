import type { Flow } from './flow.ts';

/** PKCE without a client id. The result is an ordinary, permanent key. */
export const openrouter: Flow = {
  async start({ server, port, state, verifier, challenge }) {
    // The path does the work of a state parameter, which OpenRouter is not documented to return.
    const path = `/callback/${state}`;
    const callback_url = port === undefined ? undefined : `http://127.0.0.1:${port}${path}`;
    return {
      url: server.page('/auth', { callback_url, ...challenge }),
      paste: callback_url ? 'address' : 'code',
      read(answer) {
        if (!callback_url && /^[^\s/]+$/.test(answer)) return new URLSearchParams({ code: answer });
        const address = URL.parse(answer);
        return address?.pathname === path ? address.searchParams : undefined;
      },
      async redeem(code) {
        const body = { code, code_verifier: verifier, code_challenge_method: challenge.code_challenge_method };
        const key = ((await server.request('/api/v1/auth/keys', body)) as { key?: unknown } | undefined)?.key;
        if (typeof key !== 'string' || !key) throw server.refusal('gave no key');
        return { token: key };
      },
    };
  },
};
