import type { Seat } from '../race/seat.ts';
import { submit, withIdleUi } from '../race/ui.ts';
import { type Check, medians, ratio } from './check.ts';
import { copySessions, savedSession } from './saved-session.ts';

/** The banner quotes the last prompt once; the picker has it on each line. */
const PICKER = /(Go on.*){4}/s;

async function timeListings(seat: Seat, count: number, samples: number): Promise<{ list: number; picker: number }> {
  const { list } = await medians(samples * 3, {
    async list() {
      const { ms, stdout } = await seat.run(['session', 'list', '--include-closed']);
      const listed = stdout.match(/\bs-[0-9a-z]+/g)?.length;
      if (listed !== count) throw new Error(`listed ${listed} of ${count} sessions`);
      return ms;
    },
  });
  const { picker } = await medians(samples, {
    picker: () =>
      withIdleUi(seat, async (terminal) => {
        const opened = terminal.lookFor(PICKER);
        const pressedAt = await submit(terminal, '/sessions');
        return (await terminal.whenSeen(opened)) - pressedAt;
      }),
  });
  await seat.stop();
  return { list, picker };
}

export const manySessions: Check = {
  name: 'sessions',
  async *measure(seat, samples) {
    const id = savedSession(seat);
    copySessions(seat, id, 20);
    const few = await timeListings(seat, 20, samples);
    copySessions(seat, id, 2000);
    const many = await timeListings(seat, 2000, samples);
    yield ratio('`session list` over 2,000 sessions, against 20', many.list, few.list, 3);
    yield ratio('The `/sessions` picker over 2,000 sessions, against 20', many.picker, few.picker, 3);
  },
};
