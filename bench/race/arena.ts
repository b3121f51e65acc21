// Installing needs the network and measuring must not have it, so a suite starts itself again in new namespaces.
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Contestant } from './contestant.ts';
import { type Installation, install } from './install.ts';
import { flagsOf, readOptions } from './options.ts';

export interface Arena {
  scratch: string;
  /** By contestant name. */
  installations: Record<string, Installation | undefined>;
}

const HANDOVER = 'SNOWPEA_BENCH_ARENA';

// The shell stays as process 1, to reap the daemons; whatever is left ends with it.
const UNSHARE = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--net', '--pid', '--mount-proc', '--kill-child'],
  ...['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?', 'sh'],
];

async function restartIsolated(suite: string, arena: Arena): Promise<void> {
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1, 2), suite];
  const child = spawn('unshare', [...UNSHARE, ...command, ...flagsOf(readOptions())], {
    stdio: 'inherit',
    env: { ...process.env, [HANDOVER]: JSON.stringify(arena) },
  });
  // Ctrl+C reaches the child too; this process stays to remove the scratch folder.
  const interrupt = (): void => void child.kill('SIGKILL');
  process.once('SIGINT', interrupt);
  const [code, signal] = await once(child, 'exit');
  process.off('SIGINT', interrupt);
  if (signal) throw new Error('Interrupted.');
  if (code !== 0) process.exitCode = 1;
}

/** Installs the contestants, then calls `measure` where only loopback and the bench's own processes exist. */
export async function inArena(
  suite: string,
  contestants: Contestant[],
  measure: (arena: Arena) => Promise<void>,
): Promise<void> {
  const handedOver = process.env[HANDOVER];
  if (handedOver) return measure(JSON.parse(handedOver));
  if (process.platform !== 'linux') throw new Error(`The ${suite} suite reads /proc, so it runs only on Linux.`);
  const canIsolate = spawnSync('unshare', [...UNSHARE, 'true']).status === 0;
  if (!canIsolate && contestants.some(({ release }) => release)) {
    throw new Error('Peers run only without a network, which needs `unshare --net` and `ip`. Try --agents snowpea.');
  }
  // In lower case, since agents show the path and the bench looks for a capital on their screens.
  const scratch = join(realpathSync(tmpdir()), `bench-${randomBytes(4).toString('hex')}`);
  mkdirSync(scratch, { mode: 0o700 });
  try {
    const installations = Object.fromEntries(contestants.map((each) => [each.name, install(each, scratch)]));
    const arena = { scratch, installations };
    await (canIsolate ? restartIsolated(suite, arena) : measure(arena));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
