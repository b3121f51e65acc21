import { setTimeout as delay } from 'node:timers/promises';
import { bytesWritten, wakeUps } from '../race/processes.ts';
import { submit, withIdleUi } from '../race/ui.ts';
import { type Check, daemonPid, type Finding } from './check.ts';

/** V8 shrinks its heap, and kept-alive connections close, in the first seconds without work. */
const WIND_DOWN_MS = 15_000;
const WATCH_MS = 10_000;

async function watch(name: string, pid: number): Promise<Finding> {
  const before = { bytes: bytesWritten(pid), wakes: wakeUps(pid) };
  await delay(WATCH_MS);
  if (wakeUps(pid) === 0) throw new Error(`the ${name} has exited`);
  const bytes = bytesWritten(pid) - before.bytes;
  const wakes = wakeUps(pid) - before.wakes;
  const figure = `${bytes} bytes written, ${wakes} wake-ups`;
  return { work: `Idle ${name}, over 10 s`, figure, target: 'none', met: bytes === 0 && wakes === 0 };
}

export const idle: Check = {
  name: 'idle',
  async *measure(seat) {
    yield* await withIdleUi(seat, async (terminal) => {
      const reply = terminal.lookFor('Ready.');
      await submit(terminal, 'Explain');
      await terminal.whenSeen(reply);
      const daemon = await daemonPid(seat);
      await delay(WIND_DOWN_MS);
      return Promise.all([watch('UI', terminal.pid), watch('daemon', daemon)]);
    });
  },
};
