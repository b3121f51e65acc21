import { appendFileSync, readFileSync, statSync } from 'node:fs';
import type { Seat } from '../race/seat.ts';
import { CLEAR_LINE, submit, withUi } from '../race/ui.ts';
import { amount, type Check, medians } from './check.ts';
import { logOf, savedSession, scriptToolTurns } from './saved-session.ts';

const BYTES = 200_000_000;
const TARGET_MS = 3000;

/** Runs one real turn, then repeats its records under new ids. */
async function enlarge(seat: Seat, id: string): Promise<void> {
  const path = logOf(seat, id);
  const before = statSync(path).size;
  scriptToolTurns(seat, () => 'Counted.');
  await seat.turn('Counted.', ['--resume', id]);
  await seat.stop();
  const lines = readFileSync(path).subarray(before).toString().trim().split('\n');
  let seq: number = JSON.parse(lines.at(-1) ?? '').seq;
  for (let copy = 1; statSync(path).size < BYTES; copy++) {
    const renumber = (line: string): string =>
      line.replace(/"seq":\d+/, `"seq":${++seq}`).replace(/("(?:turnId|callId)":"[^"]+)/g, `$1x${copy}`);
    appendFileSync(path, `${lines.map(renumber).join('\n')}\n`);
  }
}

export const largeSession: Check = {
  name: 'resume',
  async *measure(seat, samples) {
    const id = savedSession(seat);
    await enlarge(seat, id);
    // A command or a shell line shows that the session takes input, and leaves the model's window out of it.
    let serial = 0;
    const { headless, ui } = await medians(Math.min(samples, 3), {
      async headless() {
        await seat.stop();
        const { ms, stdout } = await seat.run(['--resume', id, '-c', '/mode']);
        if (!/auto/i.test(stdout)) throw new Error(`/mode printed: ${stdout.slice(-200)}`);
        return ms;
      },
      async ui() {
        await seat.stop();
        return withUi(
          seat,
          async (terminal, launchMs) => {
            const startedAt = terminal.type(CLEAR_LINE);
            const result = terminal.lookFor(`taken-${++serial}.`);
            await submit(terminal, `!printf 'taken-%s.' ${serial}`, 0);
            return launchMs + (await terminal.whenSeen(result)) - startedAt;
          },
          ['--resume', id],
        );
      },
    });
    yield amount('A 200 MB session takes input, headless, cold', headless, TARGET_MS, 'ms');
    yield amount('A 200 MB session takes input, in the UI, cold', ui, TARGET_MS, 'ms');
  },
};
