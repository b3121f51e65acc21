import type { Trial } from '../trial.ts';
import { withUi } from '../ui.ts';

export const launch: Trial<'warm' | 'cold'> = {
  name: 'launch',
  samples: 5,
  rows: {
    warm: { label: 'Launch to first echo, daemon up, ms', target: { ofBestPeer: 1 } },
    cold: { label: 'Launch to first echo, cold, ms', target: { ofBestPeer: 1 } },
  },
  async sample(seat) {
    const cold = await withUi(seat, async (_terminal, ms) => {
      await seat.settle(200);
      return ms;
    });
    await seat.settle(100);
    return { cold, warm: await withUi(seat, async (_terminal, ms) => ms) };
  },
};
