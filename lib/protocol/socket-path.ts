import { chmodSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { SnowpeaError } from './errors.ts';

/** macOS allows 104 bytes, and the daemon first listens under a longer, temporary name. */
const MAX_SOCKET_PATH_BYTES = 90;

/** Where the daemon of `home` listens. Creates the folder, which only this user may enter. */
export async function socketPath(home: string): Promise<string> {
  ensurePrivate(join(home, 'run'));
  // Two spellings of one home must lead to one daemon.
  const inHome = join(realpathSync.native(home), 'run', 'daemon.sock');
  if (process.platform === 'win32') return `\\\\.\\pipe\\snowpea-${await digest(inHome)}`;
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  // Not TMPDIR: clients with different environments must agree.
  const folder = `/tmp/snowpea-${process.getuid?.()}`;
  ensurePrivate(folder);
  return join(folder, `${await digest(inHome)}.sock`);
}

async function digest(text: string): Promise<string> {
  return (await import('node:crypto')).createHash('sha256').update(text).digest('hex').slice(0, 24);
}

/** Clients send their environment, keys included, so a folder that someone else made is never used. */
function ensurePrivate(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const reason = (error as Error).message;
    throw new SnowpeaError('invalid_config', `Cannot create ${folder} (${reason}). Choose another home with --home.`);
  }
  if (process.platform === 'win32') return;
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) {
    throw new SnowpeaError('daemon_unreachable', `${folder} is not your own folder. Remove it, or use another --home.`);
  }
  if (stats.mode & 0o077) chmodSync(folder, 0o700);
}
