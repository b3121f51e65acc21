import { peakResidentMegabytes, residentMegabytes } from '../race/processes.ts';
import { amount, type Check, daemonPid } from './check.ts';

const COMMAND = 'yes | head -c 1000000000';

export const runawayOutput: Check = {
  name: 'output',
  async *measure(seat) {
    await seat.turn('Ready.');
    const daemon = await daemonPid(seat);
    const before = residentMegabytes(daemon);
    const call = seat.contestant.shellCall(`${COMMAND}; printf 'all-%s' written`);
    seat.script = ({ messages }) => {
      const last = messages.at(-1);
      return last?.role === 'tool' ? { text: last.text.slice(-500) } : { calls: [call] };
    };
    await seat.turn('all-written');
    const peak = peakResidentMegabytes(daemon);
    if (peak === 0) throw new Error('the daemon has exited');
    yield amount(`Daemon's peak growth during \`${COMMAND.replace('|', '\\|')}\``, peak - before, 100, 'MB');
  },
};
