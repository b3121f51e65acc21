import { MarkdownStream } from '../../lib/render/markdown/stream.ts';

export const WIDTH = 100;
const CHUNK = 16;
const LIVE_ROWS = 30;

/** Streams `text` as the interface does: small chunks, and a frame after every `perFrame` characters. */
export function play(text: string, perFrame: number): void {
  const stream = new MarkdownStream(WIDTH, { firstPrefix: '◆ ', restPrefix: '  ' });
  for (let end = CHUNK; end < text.length + CHUNK; end += CHUNK) {
    stream.push(text.slice(end - CHUNK, end));
    if (end % perFrame !== 0) continue;
    stream.takeFinished();
    stream.tail(LIVE_ROWS);
  }
  stream.end();
}
