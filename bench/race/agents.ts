// Scripts that make snowpea delegate.
import { setTimeout as delay } from 'node:timers/promises';
import { heldText } from '../../fixtures/model-server/index.ts';
import type { HeldText, StepSource } from '../../fixtures/model-server/script.ts';
import type { Seat } from './seat.ts';
import { submit, typeKeys, withIdleUi } from './ui.ts';

const STREAMING = 10;
const CHUNK_EVERY_MS = 20;
export const END = 'Everyone reported.';

/** The main agent delegates `count` tasks at once, and `agent` answers each. */
export function scriptAgents(seat: Seat, count: number, agent: StepSource): void {
  seat.script = (request) => {
    if (!request.toolNames.includes('todo')) return agent(request);
    if (request.messages.at(-1)?.role === 'tool') return { text: END };
    return {
      calls: Array.from({ length: count }, (_, index) => ({ name: 'delegate_task', args: { task: `Part ${index}` } })),
    };
  };
}

/** Resolves, with their open replies, once all the agents have asked the model. */
export async function holdAgents(seat: Seat, count: number): Promise<HeldText[]> {
  const replies: HeldText[] = [];
  scriptAgents(seat, count, () => {
    const text = heldText('Working. ');
    replies.push(text);
    return { text };
  });
  for (const deadline = performance.now() + 30_000; replies.length < count; await delay(20)) {
    if (performance.now() > deadline) throw new Error(`only ${replies.length} agents reached the model`);
  }
  return replies;
}

/** How long each key took to show while ten agents streamed. */
export function keysAmongAgents(seat: Seat, keys: number): Promise<number[]> {
  return withIdleUi(seat, async (terminal) => {
    const [replies] = await Promise.all([holdAgents(seat, STREAMING), submit(terminal, 'Split it')]);
    const sender = setInterval(() => {
      for (const reply of replies) reply.send(`${Date.now() % 1000} words `);
    }, CHUNK_EVERY_MS);
    const { latencies } = await typeKeys(terminal, keys).finally(() => clearInterval(sender));
    const end = terminal.lookFor(END);
    for (const reply of replies) reply.end();
    await terminal.whenSeen(end);
    return latencies;
  });
}
