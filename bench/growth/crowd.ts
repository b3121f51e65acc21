import { setTimeout as delay } from 'node:timers/promises';
import { heldText } from '../../fixtures/model-server/index.ts';
import type { Seat } from '../race/seat.ts';
import { p99 } from '../race/statistics.ts';
import { amount, type Check, ratio } from './check.ts';

const SESSIONS = 50;
const CHUNK_EVERY_MS = 20;

async function timeStatus(seat: Seat, count: number): Promise<number> {
  const times: number[] = [];
  while (times.length < count) times.push((await seat.run(['daemon', 'status'])).ms);
  return p99(times);
}

function streamedText(jsonLines: string): string {
  const events = jsonLines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return events.flatMap(({ kind, payload }) => (kind === 'message.delta' ? payload.text : [])).join('');
}

export const crowd: Check = {
  name: 'crowd',
  async *measure(seat, samples) {
    await seat.turn('Ready.');
    const idle = await timeStatus(seat, samples * 20);

    const replies = Array.from({ length: SESSIONS }, () => ({ text: heldText(), sent: '' }));
    let requests = 0;
    seat.script = ({ messages }) => {
      requests++;
      return { text: replies[Number(/Session (\d+)/.exec(messages.map(({ text }) => text).join())?.[1])]?.text };
    };
    const clients = Promise.allSettled(replies.map((_, index) => seat.run(['-c', `Session ${index}`, '--json'])));
    for (const deadline = performance.now() + 30_000; requests < SESSIONS; await delay(50)) {
      if (performance.now() > deadline) throw new Error(`only ${requests} sessions reached the model`);
    }
    const sender = setInterval(() => {
      for (const [index, reply] of replies.entries()) {
        const chunk = `${index} 글자 ${reply.sent.length} 🌱 `;
        reply.sent += chunk;
        reply.text.send(chunk);
      }
    }, CHUNK_EVERY_MS);
    const busy = await timeStatus(seat, samples * 20).finally(() => clearInterval(sender));
    for (const { text } of replies) text.end();

    const damaged = (await clients).filter(
      (client, index) => client.status === 'rejected' || streamedText(client.value.stdout) !== replies[index]?.sent,
    );
    yield amount('50 sessions streaming at once, replies with anything lost', damaged.length, 0, 'replies');
    yield ratio('`daemon status` p99 meanwhile, against idle', busy, idle, 3);
  },
};
