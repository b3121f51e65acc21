import { createRequire } from 'node:module';
import { ensureBuilt } from './checkout.js';

ensureBuilt();
// npm runs scripts in the package; INIT_CWD is where the person typed the command.
process.chdir(process.env.INIT_CWD ?? '.');
// npm's own variables would point any npm that the agent runs at this package.
for (const name of Object.keys(process.env)) if (name.startsWith('npm_')) delete process.env[name];
createRequire(import.meta.url)('../bin/snowpea.js');
