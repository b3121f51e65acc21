// What one frame costs, from state to bytes, after a short and a long transcript.
import '../test/support/force-color.ts';
import { Bench } from 'tinybench';
import type { Payloads, SessionEvent } from '../lib/protocol/events.ts';
import { symbolBefore } from '../lib/tui/editor/text-positions.ts';
import { fullscreenLayout } from '../lib/tui/layouts/fullscreen.ts';
import { inlineLayout } from '../lib/tui/layouts/inline.ts';
import { applyEvent, createState, type UiState } from '../lib/tui/state.ts';

const SIZE = { width: 120, height: 40 };
const LAYOUTS = { inline: inlineLayout, 'full screen': fullscreenLayout };
const LENGTHS = [10, 10_000];
const TARGET_RATIO = 1.2;
const ROUNDS = 5;

function emit<Kind extends keyof Payloads>(state: UiState, kind: Kind, payload: Payloads[Kind]): void {
  applyEvent(state, { kind, payload, sessionId: '', seq: 0, ts: new Date(0).toISOString() } as SessionEvent);
}

/** What happens before frame number `count`. Neither makes the transcript longer, so its length stays as named. */
const CHANGES: Record<string, (state: UiState, count: number) => void> = {
  keystroke: ({ draft }, count) => (count % 80 < 40 ? draft.type('k') : draft.erase(symbolBefore)),
  'streamed output': (state, count) => {
    const tail = Array.from({ length: 5 }, (_, line) => `passed test number ${count + line}`).join('\n');
    emit(state, 'tool.progress', { callId: 'call', tail });
  },
};

function framePlayer(layoutName: keyof typeof LAYOUTS, lines: number, change: string): () => string {
  const state = createState('/home/you/project');
  const layout = LAYOUTS[layoutName](state);
  const model = { provider: 'local', model: 'mock', source: 'settings' };
  Object.assign(state.session, { link: 'connected', mode: 'accept', model });
  emit(state, 'turn.started', { turnId: 'turn', prompt: 'go', queued: 0 });
  for (let line = 0; line < lines; line++) {
    emit(state, 'message.done', { role: 'assistant', text: `Line ${line} has **bold**, \`code\` and 한글.` });
  }
  emit(state, 'tool.call', { callId: 'call', name: 'shell', args: { command: 'npm test' } });
  layout.draw(SIZE, 0);
  let count = 0;
  return () => {
    CHANGES[change]?.(state, count++);
    return layout.draw(SIZE, 0);
  };
}

function medianMicroseconds(frame: () => string): number {
  const bench = new Bench({ time: 40, warmupTime: 15, throws: true });
  const { result } = bench.add('', frame, { async: false }).runSync()[0] ?? {};
  if (result?.state !== 'completed') throw new Error('A benchmark did not complete.');
  return result.latency.p50 * 1000;
}

export async function run(): Promise<void> {
  console.log(`Frames at ${SIZE.width}×${SIZE.height}, after 10 and 10,000 transcript lines`);
  for (const layout of Object.keys(LAYOUTS) as (keyof typeof LAYOUTS)[]) {
    for (const change of Object.keys(CHANGES)) {
      const players = LENGTHS.map((lines) => framePlayer(layout, lines, change));
      const rounds = Array.from({ length: ROUNDS }, () => players.map(medianMicroseconds));
      const [short = 0, long = 0] = players.map((_, index) => Math.min(...rounds.map((round) => round[index] ?? 0)));
      const verdict = `${(long / short).toFixed(2)}×, target ≤ ${TARGET_RATIO}×: ${long / short <= TARGET_RATIO ? 'met' : 'MISSED'}`;
      console.log(`  ${`${layout}, ${change}`.padEnd(32)}${short.toFixed(1)} µs → ${long.toFixed(1)} µs   ${verdict}`);
    }
  }
}
