import type { Endpoint, ModelRequest, Reply, StreamListener } from './provider.ts';

/** One attempt at a reply. Throws ProviderError, or the signal's reason when it is aborted. */
export async function streamReply(endpoint: Endpoint, request: ModelRequest, listener: StreamListener): Promise<Reply> {
  return (await import('./attempt.ts')).attempt(endpoint, request, listener);
}

/** Loads the HTTP client ahead of the first request. */
export function preloadTransport(): void {
  void import('./attempt.ts');
}
