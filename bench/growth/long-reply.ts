import { LAST_WORD, markdown, scriptFlood } from '../race/replies.ts';
import type { Seat } from '../race/seat.ts';
import { submit, withIdleUi } from '../race/ui.ts';
import { type Check, medians, ratio } from './check.ts';

// Both are timed from the request, so that start-up does not flatter the ratio.
async function headless(seat: Seat, kilobytes: number): Promise<number> {
  const delivery = await scriptFlood(seat, markdown(kilobytes));
  await seat.turn(LAST_WORD);
  return performance.now() - delivery.requestedAt;
}

async function inUi(seat: Seat, kilobytes: number): Promise<number> {
  const delivery = await scriptFlood(seat, markdown(kilobytes));
  return withIdleUi(seat, async (terminal) => {
    const end = terminal.lookFor(LAST_WORD);
    await submit(terminal, 'Explain');
    return (await terminal.whenSeen(end, 60_000)) - delivery.requestedAt;
  });
}

export const longReply: Check = {
  name: 'reply',
  async *measure(seat, samples) {
    for (const [place, time] of Object.entries({ headless, 'in the UI': inUi })) {
      const { long, short } = await medians(samples, { long: () => time(seat, 2000), short: () => time(seat, 200) });
      yield ratio(`A 2 MB reply, ${place}, against a tenth of it`, long, short, 12);
    }
  },
};
