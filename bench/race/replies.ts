// The Markdown that every contestant is sent, and the two ways of sending it.
import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import type { SeenRequest } from '../../fixtures/model-server/index.ts';
import { planReply } from '../../fixtures/model-server/reply.ts';
import type { Seat } from './seat.ts';

export const LAST_WORD = 'Finisterre';
const CHUNK_CHARACTERS = 16;
const CHUNK_EVERY_MS = 5;

const section = (n: number): string => `## Step ${n}: the cache

The loader reads **each entry** once and keeps it in \`cache${n}\`, so a second call costs nothing. When a file changes, \
its entry is dropped and the *next* reader fills it again. That keeps ${n * 7} callers from waiting on the same disk read.

- Entries older than ${n + 30} seconds are checked again
- 설정 파일을 읽은 뒤 캐시에 저장합니다

\`\`\`ts
export async function load${n}(path: string): Promise<Entry> {
  const known = cache${n}.get(path); // a hit is the common case
  if (known && known.age < ${n + 30}) return known;
  return remember(path, await readFile(path, 'utf8'));
}
\`\`\`

| Module | 상태 | Note | Time |
|---|---|---|---:|
| loader${n} | ✅ 완료 | 設定を読み込みます | ${n * 3} ms |
| watcher${n} | 🚧 진행 중 | 文件变化时重新加载 | ${n * 5} ms |
| writer${n} | 🌱 계획 | Writes are atomic | ${n * 11} ms |

`;

/** Prose, code and tables with CJK and emoji, ending in `LAST_WORD`. */
export function markdown(kilobytes: number): string {
  const sections: string[] = [];
  for (let bytes = 0; bytes < kilobytes * 1000; bytes += Buffer.byteLength(sections.at(-1) ?? '')) {
    sections.push(section(sections.length + 1));
  }
  return `${sections.join('')}${LAST_WORD}`;
}

/** Filled in as the reply goes out. */
export interface Delivery {
  requestedAt: number;
  cpuAtRequest: number;
  lastSentAt?: number;
}

/** Scripts the next reply at 200 chunks a second. Resolves when it is requested. */
export function scriptStream(seat: Seat, text: string): Promise<Delivery> {
  const chunks = text.match(new RegExp(`[^]{1,${CHUNK_CHARACTERS}}`, 'gu')) ?? [];
  async function* paced(delivery: Delivery): AsyncIterable<string> {
    for (const [index, chunk] of chunks.entries()) {
      const wait = delivery.requestedAt + index * CHUNK_EVERY_MS - performance.now();
      if (wait > 0) await delay(wait);
      if (index === chunks.length - 1) delivery.lastSentAt = performance.now();
      yield chunk;
    }
  }
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('no request came')), 20_000).unref();
    seat.script = ({ receivedAt }) => {
      const delivery = { requestedAt: receivedAt, cpuAtRequest: seat.cpuSeconds() };
      resolve(delivery);
      return { text: paced(delivery) };
    };
  });
}

/** Scripts the next reply to go out at once. It is encoded beforehand, so the server's work is not timed. */
export async function scriptFlood(seat: Seat, text: string): Promise<{ requestedAt: number }> {
  const reply = planReply({ text, chunkSize: CHUNK_CHARACTERS }, 0, 10_000, {} as ServerResponse);
  const request = { model: 'mock', body: { stream_options: { include_usage: true } } } as SeenRequest;
  const events: string[] = [];
  for await (const event of seat.contestant.format.stream(reply, request)) events.push(event);
  const body = Buffer.from(events.join(''));
  const delivery = { requestedAt: Number.NaN };
  seat.script = ({ receivedAt }) => {
    delivery.requestedAt ||= receivedAt;
    return { body };
  };
  return delivery;
}
