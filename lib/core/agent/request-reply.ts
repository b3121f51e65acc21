import { setTimeout as delay } from 'node:timers/promises';
import { SnowpeaError } from '../../protocol/errors.ts';
import { type Endpoint, type ModelRequest, ProviderError, type Reply } from '../providers/provider.ts';
import { streamReply } from '../providers/stream.ts';
import type { DeltaKind } from '../session/delta-buffer.ts';
import type { Session } from '../session/session.ts';

const FIRST_DELAY_MS = 500;
const MAX_BACKOFF_MS = 30_000;
/** A vendor that asks for a longer wait is out for now, and the user should hear so. */
const MAX_REQUESTED_WAIT_MS = 120_000;

/** Streams one reply to the session's clients, retrying passing faults in plain sight. `quiet` hides the text. */
export async function requestReply(
  session: Session,
  endpoint: Endpoint,
  request: ModelRequest,
  signal: AbortSignal,
  { quiet = false } = {},
): Promise<Reply> {
  const { log } = session;
  for (let attempt = 1; ; attempt++) {
    let streamed = false;
    const forward = (kind: DeltaKind) => (text: string) => {
      if (quiet) return;
      streamed = true;
      log.deltas.add(kind, text);
    };
    try {
      const listener = { signal, onText: forward('message.delta'), onReasoning: forward('reasoning.delta') };
      const reply = await streamReply(endpoint, request, listener);
      log.deltas.end();
      return reply;
    } catch (error) {
      log.deltas.abandon();
      const maxAttempts = session.settings().agent.max_attempts;
      const passing = !signal.aborted && error instanceof ProviderError && error.fault === 'transient';
      const delayMs = passing ? (error.retryAfterMs ?? backoff(attempt)) : Number.POSITIVE_INFINITY;
      if (!passing || attempt >= maxAttempts || delayMs > MAX_REQUESTED_WAIT_MS) {
        const text = log.unfinishedReply();
        if (text) log.record('message.done', { role: 'assistant', text, interrupted: true });
        throw error instanceof ProviderError ? giveUp(error, attempt) : error;
      }
      if (streamed) log.broadcast('message.reset', {});
      log.broadcast('retry', { attempt: attempt + 1, maxAttempts, delayMs, reason: error.message });
      await delay(delayMs, undefined, { signal });
    }
  }
}

function backoff(attempt: number): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), MAX_BACKOFF_MS) * (0.75 + Math.random() / 2));
}

function giveUp(cause: ProviderError, attempts: number): SnowpeaError {
  const { fault, message, retryAfterMs = 0 } = cause;
  const wait = retryAfterMs > MAX_REQUESTED_WAIT_MS ? ` Try again in ${Math.ceil(retryAfterMs / 60_000)} minutes.` : '';
  return new SnowpeaError(
    fault === 'overflow' ? 'context_overflow' : 'provider_error',
    `${message}${wait}${attempts > 1 ? ` (${attempts} attempts)` : ''}`,
    { cause },
  );
}
