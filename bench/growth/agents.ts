import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { heldText } from '../../fixtures/model-server/index.ts';
import type { HeldText, StepSource } from '../../fixtures/model-server/script.ts';
import { residentMegabytes } from '../race/processes.ts';
import type { Seat } from '../race/seat.ts';
import { p99 } from '../race/statistics.ts';
import { submit, typeKeys, withIdleUi } from '../race/ui.ts';
import { amount, type Check, daemonPid, type Finding, medians, ratio } from './check.ts';

const REPLY_MS = 300;
const MANY = 41;
const STREAMING = 10;
const CHUNK_EVERY_MS = 20;
/** Half of the best peer's time for a key while one reply streams. */
const KEY_MS = 1.25;
const END = 'Everyone reported.';

/** The main agent delegates `count` tasks at once, and `agent` answers each. */
function scriptAgents(seat: Seat, count: number, agent: StepSource): void {
  seat.script = (request) => {
    if (!request.toolNames.includes('todo')) return agent(request);
    if (request.messages.at(-1)?.role === 'tool') return { text: END };
    return {
      calls: Array.from({ length: count }, (_, index) => ({ name: 'delegate_task', args: { task: `Part ${index}` } })),
    };
  };
}

/** Resolves, with their open replies, once all the agents have asked the model. */
async function holdAgents(seat: Seat, count: number): Promise<HeldText[]> {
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

/** From the first agent's spawning to the last one's end, so that the start-up that both share does not flatter it. */
async function timeAgents(seat: Seat, count: number): Promise<number> {
  scriptAgents(seat, count, () => delay(REPLY_MS, { text: 'Done.' }));
  const { stdout } = await seat.run(['-c', 'Go on', '--json']);
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const ends = events.filter(({ kind, payload }) => kind === 'subagent.done' && payload.ok);
  if (ends.length !== count) throw new Error(`${ends.length} of ${count} agents finished`);
  return Date.parse(ends.at(-1).ts) - Date.parse(events.find(({ kind }) => kind === 'subagent.spawn').ts);
}

async function memoryWith(seat: Seat, count: number): Promise<number> {
  const [held, turn] = [holdAgents(seat, count), seat.turn(END)];
  const replies = await held;
  const megabytes = residentMegabytes(await daemonPid(seat));
  for (const reply of replies) reply.end();
  await turn;
  return megabytes;
}

function keysWhileStreaming(seat: Seat): Promise<Finding> {
  return withIdleUi(seat, async (terminal) => {
    const [replies] = await Promise.all([holdAgents(seat, STREAMING), submit(terminal, 'Split it')]);
    const sender = setInterval(() => {
      for (const reply of replies) reply.send(`${Date.now() % 1000} words `);
    }, CHUNK_EVERY_MS);
    const { latencies } = await typeKeys(terminal, 100).finally(() => clearInterval(sender));
    const end = terminal.lookFor(END);
    for (const reply of replies) reply.end();
    await terminal.whenSeen(end);
    return amount('Key while 10 agents stream, p99', p99(latencies), KEY_MS, 'ms');
  });
}

export const agents: Check = {
  name: 'agents',
  async *measure(seat, samples) {
    const { one, three } = await medians(samples, { one: () => timeAgents(seat, 1), three: () => timeAgents(seat, 3) });
    yield ratio('3 parallel agents against 1, 300 ms a reply', three, one, 1.15);

    const path = join(seat.home, '.snowpea', 'settings.json');
    writeFileSync(
      path,
      JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), agents: { max_concurrent: MANY } }),
    );
    const base = await memoryWith(seat, 1);
    yield amount(
      'Daemon memory for each of 40 more live agents',
      ((await memoryWith(seat, MANY)) - base) / (MANY - 1),
      2,
      'MB',
    );
    yield await keysWhileStreaming(seat);
  },
};
