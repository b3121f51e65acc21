import { writeSync } from 'node:fs';
import { build } from '../protocol/build.ts';
import { DAEMON_ARGUMENT, homeFromArguments } from '../protocol/home.ts';
import { createBundleLoader } from './bundles.ts';

const args = process.argv.slice(2);

if (args.length === 1 && args[0] === '--version') {
  writeSync(1, `snowpea ${build.version}\n`);
} else {
  const home = homeFromArguments(args, process.env);
  const program = createBundleLoader(home)(args[0] === DAEMON_ARGUMENT ? 'daemon' : 'cli');
  (program as { main(home: string, args: string[]): void }).main(home, args);
}
