import { residentMegabytes } from '../race/processes.ts';
import { submit, typeKeys, withIdleUi } from '../race/ui.ts';
import { amount, type Check, daemonPid } from './check.ts';
import { scriptToolTurns } from './saved-session.ts';

const TURNS = 2000;
/** Half of what the tools print in a thousand turns. */
const LEVEL_MB = 10;

/** The low points of the second and fourth quarter are compared, since the heap rises and falls between collections. */
function growth(readings: number[]): number {
  const quarter = TURNS / 4;
  return Math.min(...readings.slice(3 * quarter)) - Math.min(...readings.slice(quarter, 2 * quarter));
}

export const longSession: Check = {
  name: 'turns',
  window: 128_000,
  async *measure(seat) {
    let turn = 0;
    scriptToolTurns(seat, () => `Finished ${turn}.`);
    yield* await withIdleUi(seat, async (terminal) => {
      const programs = [
        { name: 'UI', pid: terminal.pid, readings: [] as number[] },
        { name: 'daemon', pid: await daemonPid(seat), readings: [] as number[] },
      ];
      while (++turn <= TURNS) {
        const reply = terminal.lookFor(`Finished ${turn}.`);
        await submit(terminal, `Turn ${turn}`, 0);
        await terminal.whenSeen(reply);
        for (const { pid, readings } of programs) readings.push(residentMegabytes(pid));
      }
      const { latencies } = await typeKeys(terminal, 30);
      const work = '2,000 turns with 20 KB of tool output';
      return [
        ...programs.map(({ name, readings }) =>
          amount(`${work}, ${name} memory gained in the last 1,000`, growth(readings), LEVEL_MB, 'MB'),
        ),
        amount(`${work}, slowest key afterwards`, Math.max(...latencies), 50, 'ms'),
      ];
    });
  },
};
