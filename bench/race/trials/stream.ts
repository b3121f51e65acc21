import { setTimeout as delay } from 'node:timers/promises';
import { LAST_WORD, markdown, scriptStream } from '../replies.ts';
import type { Trial } from '../trial.ts';
import { submit, withIdleUi } from '../ui.ts';

const FULL_CLEAR = /\x1b\[2J|\x1bc|\x1b\[(1;1)?H\x1b\[0?J/g;
const AFTERMATH_MS = 500;

export const stream: Trial<'cpu' | 'written' | 'clears' | 'late'> = {
  name: 'stream',
  samples: 3,
  rows: {
    cpu: { label: '20 KB stream, CPU s', target: { ofBestPeer: 0.5 } },
    written: { label: '20 KB stream, KB written', target: { ofBestPeer: 0.33 } },
    clears: { label: '20 KB stream, full clears', summarise: (all) => Math.max(...all), target: { atMost: 0 } },
    late: { label: '20 KB stream, last word late by, ms' },
  },
  sample: (seat, warmUp) =>
    withIdleUi(seat, async (terminal) => {
      const requested = scriptStream(seat, markdown(warmUp ? 1 : 20));
      const end = terminal.lookFor(LAST_WORD);
      const [delivery] = await Promise.all([requested, submit(terminal, 'Explain')]);
      const shownAt = await terminal.whenSeen(end, 30_000);
      await delay(shownAt + AFTERMATH_MS - performance.now());
      const cpu = seat.cpuSeconds() - delivery.cpuAtRequest;
      const { bytes, text } = terminal.output(delivery.requestedAt, shownAt + AFTERMATH_MS);
      const clears = text.match(FULL_CLEAR)?.length ?? 0;
      return { cpu, written: bytes / 1000, clears, late: shownAt - Number(delivery.lastSentAt) };
    }),
};
