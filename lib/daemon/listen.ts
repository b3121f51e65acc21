import { linkSync, rmSync, statSync } from 'node:fs';
import { createConnection, type Server } from 'node:net';
import { systemCode } from '../protocol/errors.ts';

/** Makes `server` the one daemon behind `path`. False when another daemon already is. */
export async function claimSocket(server: Server, path: string): Promise<boolean> {
  if (process.platform === 'win32') return listen(server, path);
  // The shared name appears only once its socket listens, so one that refuses is surely dead.
  const privatePath = `${path}.${process.pid}`;
  rmSync(privatePath, { force: true });
  await listen(server, privatePath);
  try {
    return publish(privatePath, path) || (!(await answers(path)) && (await replaceDead(privatePath, path)));
  } finally {
    rmSync(privatePath, { force: true });
  }
}

function listen(server: Server, path: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    server.once('error', (error) => (systemCode(error) === 'EADDRINUSE' ? resolve(false) : reject(error)));
    // `exclusive` keeps Node from loading its cluster module.
    server.listen({ path, exclusive: true }, () => resolve(true));
  });
}

function publish(privatePath: string, path: string): boolean {
  try {
    linkSync(privatePath, path);
    const { ino } = statSync(privatePath);
    // Not before exit, or a second daemon could open a log that this one still writes. If the home was
    // deleted meanwhile, the name may be another daemon's.
    process.once('exit', () => statSync(path, { throwIfNoEntry: false })?.ino === ino && rmSync(path));
    return true;
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Under a lock, or one daemon could remove the socket that another has just put in the dead one's place. */
async function replaceDead(privatePath: string, path: string): Promise<boolean> {
  const { lock } = await import('proper-lockfile');
  const retries = { retries: 100, minTimeout: 10, maxTimeout: 100 };
  const release = await lock(path, { realpath: false, stale: 5000, retries });
  try {
    if (publish(privatePath, path)) return true;
    if (await answers(path)) return false;
    rmSync(path, { force: true });
    return publish(privatePath, path);
  } finally {
    await release();
  }
}

function answers(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createConnection(path, () => {
      probe.destroy();
      resolve(true);
    });
    // EAGAIN is a live daemon with a full backlog.
    probe.once('error', (error) => resolve(systemCode(error) === 'EAGAIN'));
  });
}
