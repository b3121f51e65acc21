// Brings a checkout up to date: installs and builds only what is missing or stale.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const buildIdFile = join(root, 'dist', 'build-id');

export function filesUnder(folder) {
  return readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

/** Names the build that the present sources would produce. */
export function sourceHash() {
  const inputs = ['package.json', 'package-lock.json', 'scripts/build.js', 'SKILL_CATALOG/mcp-presets.json'].map(
    (name) => join(root, name),
  );
  const hash = createHash('sha256');
  for (const file of [...inputs, ...filesUnder('lib')]) {
    if (!file.endsWith('.test.ts')) hash.update(readFileSync(file));
  }
  return hash.digest('hex').slice(0, 12);
}

function runOrExit(command, args, options = {}) {
  // Progress goes to stderr, so that `npm start --silent -- … --json` prints JSON alone.
  const { status } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

export function ensureBuilt() {
  const installed = statSync(join(root, 'node_modules', '.package-lock.json'), { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync(join(root, 'package-lock.json')).mtimeMs) {
    runOrExit('npm', ['ci', '--include=dev', '--ignore-scripts'], { shell: process.platform === 'win32' });
  }
  if (!existsSync(buildIdFile) || readFileSync(buildIdFile, 'utf8') !== sourceHash()) {
    runOrExit(process.execPath, [join(root, 'scripts', 'build.js')]);
  }
}
