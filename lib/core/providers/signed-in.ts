import { unlessAborted } from '../abort.ts';
import { type Endpoint, ProviderError } from './provider.ts';

/** Runs `send` with the login's current token as the key, and once more if a refused token could be renewed. */
export async function withToken<Value>(
  endpoint: Endpoint,
  send: (endpoint: Endpoint) => Promise<Value>,
  signal = new AbortController().signal,
): Promise<Value> {
  const { login, env } = endpoint;
  if (!login) return send(endpoint);
  // A renewal is never cut short: its answer holds the only refresh token that still works.
  const current = (refused?: string): Promise<string> => unlessAborted(login.token(env, refused), signal);
  const token = await current();
  try {
    return await send({ ...endpoint, apiKey: token });
  } catch (error) {
    const renewed = error instanceof ProviderError && error.fault === 'auth' ? await current(token) : token;
    if (renewed === token) throw error;
    return send({ ...endpoint, apiKey: renewed });
  }
}
