import type { Params } from '../protocol/api.ts';
import type { SessionEvent, TurnEnd } from '../protocol/events.ts';
import { type Client, connectionLost } from './client.ts';

/** Sends a prompt and passes on the events of its turn, but not those of another client's that it waits behind. */
export async function followTurn(
  client: Client,
  prompt: Params<'session.prompt'>,
  onEvent: (event: SessionEvent) => void,
): Promise<TurnEnd> {
  const early: SessionEvent[] = [];
  client.onEvent = (event) => early.push(event);
  const { turnId } = await client.call('session.prompt', prompt);
  return new Promise((resolve, reject) => {
    let stage: 'sent' | 'queued' | 'running' | 'done' = 'sent';
    client.onEvent = (event) => {
      const own = 'turnId' in event.payload && event.payload.turnId === turnId;
      // A turn can fail before it is recorded as started.
      if (!own && stage !== 'running' && !(stage === 'sent' && event.kind === 'error')) return;
      onEvent(event);
      if (own) stage = event.kind === 'turn.queued' ? 'queued' : 'running';
      if (own && event.kind === 'turn.done') {
        stage = 'done';
        resolve(event.payload.reason);
      }
    };
    early.forEach(client.onEvent);
    void client.closed.then(() => reject(connectionLost()));
  });
}
