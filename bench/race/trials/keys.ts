import { keysAmongAgents } from '../agents.ts';
import { LAST_WORD, markdown, scriptStream } from '../replies.ts';
import { p99 } from '../statistics.ts';
import type { Trial } from '../trial.ts';
import { submit, typeKeys, withIdleUi } from '../ui.ts';

export const keys: Trial<'idle' | 'streaming' | 'crowded' | 'bytes'> = {
  name: 'keys',
  samples: 2,
  rows: {
    idle: { label: 'Key, idle, p50, ms', target: { ofBestPeer: 0.5 } },
    streaming: { label: 'Key while streaming, p99, ms', summarise: p99, target: { ofBestPeer: 0.5 } },
    crowded: {
      label: 'Key while ten agents stream (peers: one reply), p99, ms',
      summarise: p99,
      target: { ofBestPeer: 0.5 },
    },
    bytes: { label: 'Bytes per key', target: { ofBestPeer: 0.5 } },
  },
  async sample(seat, warmUp) {
    const alone = await withIdleUi(seat, async (terminal) => {
      const idle = await typeKeys(terminal, warmUp ? 3 : 30);
      const requested = scriptStream(seat, markdown(warmUp ? 1 : 20));
      const [delivery] = await Promise.all([requested, submit(terminal, 'Explain')]);
      const end = terminal.lookFor(LAST_WORD);
      const streaming = await typeKeys(terminal, 100, () => delivery.lastSentAt === undefined);
      await terminal.whenSeen(end);
      return { idle: idle.latencies, streaming: streaming.latencies, bytes: idle.bytes / idle.latencies.length };
    });
    const delegates = seat.contestant.name === 'snowpea';
    return { ...alone, crowded: delegates ? await keysAmongAgents(seat, warmUp ? 3 : 100) : alone.streaming };
  },
};
