import { LAST_WORD, markdown, scriptFlood } from '../replies.ts';
import type { Trial } from '../trial.ts';
import { submit, withIdleUi } from '../ui.ts';

const CAP_SECONDS = 30;

export const flood: Trial<'seconds' | 'idle' | 'after'> = {
  name: 'flood',
  samples: 3,
  capSeconds: CAP_SECONDS,
  rows: {
    seconds: { label: '200 KB flood, s', target: { ofBestPeer: 0.5 } },
    idle: { label: 'Memory, idle, MB', target: { ofBestPeer: 0.5 } },
    after: { label: 'Memory after the flood, MB', target: { ofBestPeer: 0.5 } },
  },
  async sample(seat, warmUp) {
    const delivery = await scriptFlood(seat, markdown(warmUp ? 2 : 200));
    return withIdleUi(seat, async (terminal) => {
      await seat.settle(500);
      const idle = seat.memoryMegabytes();
      const end = terminal.lookFor(LAST_WORD);
      await submit(terminal, 'Explain');
      const shownAt = await terminal.whenSeenWithin(end, CAP_SECONDS * 1000);
      if (Number.isNaN(delivery.requestedAt)) throw new Error('no request came');
      if (shownAt === undefined) return { idle, seconds: Number.POSITIVE_INFINITY };
      await seat.settle();
      return { idle, seconds: (shownAt - delivery.requestedAt) / 1000, after: seat.memoryMegabytes() };
    });
  },
};
