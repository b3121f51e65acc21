import type { Trial } from '../trial.ts';

const REPLY = 'All is well.';

export const turn: Trial<'warm' | 'cold'> = {
  name: 'turn',
  samples: 7,
  rows: {
    warm: { label: 'Headless turn, daemon up, ms', target: { ofBestPeer: 0.33 } },
    cold: { label: 'Headless turn, cold, ms', target: { ofBestPeer: 0.75 } },
  },
  async sample(seat) {
    seat.script = () => ({ text: REPLY });
    const cold = await seat.turn(REPLY);
    await seat.settle(100);
    return { cold, warm: await seat.turn(REPLY) };
  },
};
