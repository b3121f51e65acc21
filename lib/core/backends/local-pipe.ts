import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

export interface Pipe {
  reader: Readable;
  /** The caller closes it once the child has its copy. */
  writer: number;
}

const READ = constants.O_RDONLY | constants.O_NONBLOCK;

/** Descriptors of nameless FIFOs that nobody writes to any more. */
const idle: number[] = [];
let available = process.platform === 'linux';

/**
 * Node gives a child sockets, which Linux cannot reopen: `echo x > /dev/stderr` would fail. This is a real pipe.
 * Undefined where none is needed or none can be made.
 */
export function openPipe(): Pipe | undefined {
  if (!available) return undefined;
  try {
    const fifo = idle.pop() ?? makeFifo();
    const path = `/proc/self/fd/${fifo}`;
    const reader = new Socket({ fd: openSync(path, READ), readable: true, writable: false });
    reader.once('close', () => (reader.readableEnded ? idle.push(fifo) : closeSync(fifo)));
    return { reader, writer: openSync(path, constants.O_WRONLY) };
  } catch {
    available = false;
    return undefined;
  }
}

function makeFifo(): number {
  const folder = mkdtempSync(join(tmpdir(), 'snowpea-pipe-'));
  try {
    const path = join(folder, 'pipe');
    execFileSync('mkfifo', [path], { stdio: 'ignore', env: { PATH: '/usr/bin:/bin' } });
    return openSync(path, READ);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
