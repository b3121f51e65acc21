import type { Endpoint, ModelRequest, Reply, StreamListener } from './provider.ts';
import { withToken } from './signed-in.ts';

/** One attempt at a reply. Throws ProviderError, or the signal's reason when it is aborted. */
export async function streamReply(endpoint: Endpoint, request: ModelRequest, listener: StreamListener): Promise<Reply> {
  const { attempt } = await import('./attempt.ts');
  return withToken(endpoint, (authorised) => attempt(authorised, request, listener), listener.signal);
}

/** Loads the HTTP client ahead of the first request. */
export function preloadTransport(): void {
  void import('./attempt.ts');
}
