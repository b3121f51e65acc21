import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';

/** A reply that is over by then is never held up. */
const GRACE_MS = 250;
const CLOSE_TOGETHER_MS = 20;
const REST_MS = 40;
/** Larger reads are a backlog, not a trickle. */
const SMALL_BYTES = 16 * 1024;

/** With no room to buffer, a socket that is not being read stops waking the process. */
const BUFFERED_BYTES = 1;

/** Connection options that turn batching on. undici passes them to Node, though its types do not list this one. */
export const BATCHED_SOCKET: object = { highWaterMark: BUFFERED_BYTES };

/**
 * A fast model sends hundreds of tiny packets a second, and waking for each costs more than all the work on them.
 * During such a trickle the socket rests between reads, and the kernel gathers what arrives.
 */
function batchReads(socket: Socket): void {
  const read = socket.read.bind(socket);
  let requestEnd = 0;
  let replyStartedAt = 0;
  let lastReadAt = 0;
  let resting = false;

  function wake(): void {
    resting = false;
    socket.emit('readable');
  }

  socket.read = (size?: number): Buffer | null => {
    const chunk: Buffer | null = resting ? null : read(size);
    if (!chunk) return null;
    const now = Date.now();
    if (socket.bytesWritten !== requestEnd) replyStartedAt = now;
    resting = now - replyStartedAt > GRACE_MS && now - lastReadAt < CLOSE_TOGETHER_MS && chunk.length < SMALL_BYTES;
    if (resting) setTimeout(wake, REST_MS);
    requestEnd = socket.bytesWritten;
    lastReadAt = now;
    return chunk;
  };
}

subscribe('undici:client:connected', (message) => {
  const { socket } = message as { socket: Socket };
  if (socket.readableHighWaterMark === BUFFERED_BYTES) batchReads(socket);
});
