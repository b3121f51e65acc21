import type { ProbeFailure } from '../../protocol/providers.ts';
import { type Endpoint, type ModelRequest, ProviderError } from './provider.ts';
import { streamReply } from './stream.ts';
import { vendorNamed } from './vendors.ts';

const PATIENCE_MS = 45_000;

/** Offers a tool, since some local models refuse every request that does. */
const REQUEST: ModelRequest = {
  sessionId: 'check',
  system: 'Answer in one word.',
  tools: [{ name: 'wait', description: 'Does nothing.', parameters: { type: 'object', properties: {} } }],
  messages: [{ role: 'user', text: 'Say OK.' }],
  maxTokens: 2048,
  effort: 'low',
};

export function probeFailure(error: unknown): ProbeFailure {
  if (!(error instanceof ProviderError)) throw error;
  const { fault, unanswered, message } = error;
  const named = fault === 'auth' || fault === 'quota' || fault === 'unknown_model';
  return { cause: named ? fault : unanswered ? 'unreachable' : 'other', message };
}

/** One real request, dropped at its first word. Null when the model answers. */
export async function probe(endpoint: Endpoint): Promise<ProbeFailure | null> {
  const answered = new AbortController();
  const stop = (): void => answered.abort();
  // A server of one's own may have to load the model first.
  const patience = vendorNamed(endpoint.provider).selfHosted ? Number.POSITIVE_INFINITY : PATIENCE_MS;
  const stallTimeoutMs = Math.min(endpoint.stallTimeoutMs, patience);
  try {
    const listener = { signal: answered.signal, onText: stop, onReasoning: stop };
    await streamReply({ ...endpoint, stallTimeoutMs }, REQUEST, listener);
    return null;
  } catch (error) {
    return answered.signal.aborted ? null : probeFailure(error);
  }
}
