import { type Endpoint, ProviderError } from './provider.ts';

/** Runs `send` with the login's current token as the key, and once more if a refused token could be renewed. */
export async function withToken<Value>(
  endpoint: Endpoint,
  send: (endpoint: Endpoint) => Promise<Value>,
): Promise<Value> {
  const { login, env } = endpoint;
  if (!login) return send(endpoint);
  const token = await login.token(env);
  try {
    return await send({ ...endpoint, apiKey: token });
  } catch (error) {
    const renewed = error instanceof ProviderError && error.fault === 'auth' ? await login.token(env, token) : token;
    if (renewed === token) throw error;
    return send({ ...endpoint, apiKey: renewed });
  }
}
