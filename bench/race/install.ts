import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Contestant } from './contestant.ts';

export interface Installation {
  nodeModules: string;
  version: string;
  /** The Node that comes first on its PATH. */
  node: string;
}

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const peersFolder = resolve(process.env.SNOWPEA_BENCH_PEERS || join(tmpdir(), 'snowpea-bench-peers'));

function quietly(command: string, args: string[]): void {
  execFileSync(command, args, { cwd: checkout, stdio: 'pipe' });
}

function npmInstall(folder: string, specifier: string): void {
  quietly('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', specifier]);
}

/** Empty when `node` does not run. */
export function versionOfNode(node: string): string {
  return spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout?.trim().slice(1) ?? '';
}

/** An agent that ran on the bench's own Node would share its pages with the bench, and seem to use less memory. */
function unsharedNode(scratch: string): string {
  const copy = join(scratch, 'bin', 'node');
  mkdirSync(join(scratch, 'bin'), { recursive: true });
  copyFileSync(process.execPath, copy);
  return versionOfNode(copy) ? copy : process.execPath;
}

function nodeOfAtLeast(minimum: string, scratch: string): string | undefined {
  const isNewEnough = (node: string): boolean =>
    versionOfNode(node).localeCompare(minimum, 'en', { numeric: true }) >= 0;
  const named = process.env.SNOWPEA_BENCH_NODE;
  if (named) return isNewEnough(named) ? resolve(named) : undefined;
  if (isNewEnough(process.execPath)) return unsharedNode(scratch);
  const prefix = join(peersFolder, 'node-24');
  const node = join(prefix, 'bin', 'node');
  if (!existsSync(node))
    spawnSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'nodejs=24']);
  return isNewEnough(node) ? node : undefined;
}

function installCheckout(scratch: string): Omit<Installation, 'node'> {
  const folder = join(scratch, 'installed');
  mkdirSync(folder);
  quietly('npm', ['pack', '--pack-destination', folder]);
  npmInstall(folder, join(folder, ...readdirSync(folder)));
  const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  return { nodeModules: join(folder, 'node_modules'), version };
}

/** Peers are kept between runs; snowpea is packed anew into `scratch`. Returns nothing for a peer that cannot run. */
export function install({ name, label, release, minimumNode }: Contestant, scratch: string): Installation | undefined {
  const node = minimumNode ? nodeOfAtLeast(minimumNode, scratch) : unsharedNode(scratch);
  if (!node) {
    console.error(`Skipping ${label}: it needs Node ${minimumNode} or later. Set SNOWPEA_BENCH_NODE to such a node.`);
    return undefined;
  }
  if (!release) return { ...installCheckout(scratch), node };
  const folder = join(peersFolder, `${name}-${release.version}`);
  // npm writes this file last.
  if (!existsSync(join(folder, 'package-lock.json'))) {
    console.error(`Installing ${label} ${release.version} in ${folder}`);
    npmInstall(folder, `${release.name}@${release.version}`);
  }
  return { nodeModules: join(folder, 'node_modules'), version: release.version, node };
}
