import type { Trial } from '../trial.ts';

const CALLS = 30;

export const shell: Trial<'call'> = {
  name: 'shell',
  samples: 5,
  rows: { call: { label: 'Per shell call, ms', target: { ofBestPeer: 0.5 } } },
  async sample(seat) {
    const times: number[] = [];
    seat.script = ({ messages, receivedAt }) => {
      const done = times.push(receivedAt) - 1;
      const result = messages.findLast(({ role }) => role === 'tool')?.text;
      if (done > 0 && !result?.includes(`output-${done}`)) return { text: `Call ${done} gave ${result}` };
      if (done === CALLS) return { text: 'Every call ran.' };
      return { calls: [seat.contestant.shellCall(`printf 'output-%s' ${done + 1}`)] };
    };
    await seat.turn('Every call ran.');
    return { call: (Math.max(...times) - Math.min(...times)) / CALLS };
  },
};
