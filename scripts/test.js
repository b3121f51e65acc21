// Runs every test, or those whose path contains one of the arguments.
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { ensureBuilt, filesUnder, root } from './checkout.js';

ensureBuilt();
const flags = process.argv.slice(2).filter((argument) => argument.startsWith('--'));
const filters = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
// Node 20's runner has no globs.
const files = ['test', 'lib']
  .flatMap(filesUnder)
  .map((file) => relative(root, file))
  .filter((file) => file.endsWith('.test.ts') && (filters.length === 0 || filters.some((part) => file.includes(part))));
if (files.length === 0) {
  console.error(`No test file matches ${filters.join(', ')}.`);
  process.exit(2);
}
const options = [
  '--import',
  'tsx',
  '--test',
  '--test-reporter=spec',
  '--test-concurrency=3',
  '--test-timeout=180000',
  ...flags,
];
process.exit(spawnSync(process.execPath, [...options, ...files], { cwd: root, stdio: 'inherit' }).status ?? 1);
