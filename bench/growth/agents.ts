import { setTimeout as delay } from 'node:timers/promises';
import { END, holdAgents, scriptAgents } from '../race/agents.ts';
import { residentMegabytes } from '../race/processes.ts';
import type { Seat } from '../race/seat.ts';
import { amount, type Check, daemonPid, medians, ratio } from './check.ts';

const REPLY_MS = 300;
const MANY = 41;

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

export const agents: Check = {
  name: 'agents',
  async *measure(seat, samples) {
    const { one, three } = await medians(samples, { one: () => timeAgents(seat, 1), three: () => timeAgents(seat, 3) });
    yield ratio('3 parallel agents against 1, 300 ms a reply', three, one, 1.15);

    const base = await memoryWith(seat, 1);
    yield amount(
      'Daemon memory for each of 40 more live agents',
      ((await memoryWith(seat, MANY)) - base) / (MANY - 1),
      2,
      'MB',
    );
  },
};
