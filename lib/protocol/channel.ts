import type { Socket } from 'node:net';

/** A two-way stream of JSON messages, over either the fork's IPC pipe or the socket. */
export interface Channel {
  send(message: object): void;
  close(): void;
  onMessage(listener: (message: unknown) => void): void;
  onClose(listener: () => void): void;
}

/** A larger message, or a larger backlog for a peer that has stopped reading, closes the channel. */
export const MAX_CHANNEL_BYTES = 128 * 1024 * 1024;

/** Newline-delimited JSON. A line that does not parse is delivered as `undefined`. */
export function socketChannel(socket: Socket): Channel {
  socket.setEncoding('utf8');
  socket.on('error', () => socket.destroy());
  return {
    send(message) {
      if (socket.writableLength > MAX_CHANNEL_BYTES) socket.destroy();
      else if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
    },
    close: () => socket.destroySoon(),
    onMessage(listener) {
      let unfinished = '';
      socket.on('data', (chunk: string) => {
        const lines = chunk.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? '';
        if (unfinished.length > MAX_CHANNEL_BYTES) socket.destroy();
        for (const line of lines) if (line.trim()) listener(parseLine(line));
      });
    },
    onClose: (listener) => socket.once('close', listener),
  };
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Either end of a fork: the `ChildProcess` in the client, `process` in the daemon. */
export interface IpcEnd {
  connected: boolean;
  send(message: object, callback: () => void): boolean;
  disconnect(): void;
  on(event: 'message' | 'disconnect', listener: (message: unknown) => void): unknown;
}

/** Node does not tell an IPC backlog's size, so its messages are counted instead. */
const MAX_IPC_BACKLOG = 200_000;

export function ipcChannel(end: IpcEnd): Channel {
  let backlog = 0;
  const close = (): void => {
    if (end.connected) end.disconnect();
  };
  return {
    send(message) {
      if (++backlog > MAX_IPC_BACKLOG) close();
      // The callback also keeps a write to a dead peer from becoming an 'error' event.
      else if (end.connected) end.send(message, () => backlog--);
    },
    close,
    onMessage: (listener) => end.on('message', listener),
    onClose: (listener) => end.on('disconnect', listener),
  };
}
