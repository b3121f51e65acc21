import { createRequire } from 'node:module';
import { delimiter } from 'node:path';
import { ensureBuilt } from './checkout.js';

ensureBuilt();
// npm runs scripts in the package; INIT_CWD is where the person typed the command.
process.chdir(process.env.INIT_CWD ?? '.');
// The agent's commands get the caller's environment, without what points npm and PATH at this package.
const ADDED_BY_NPM = /^npm_(?!config_)|^npm_config_((local_|global_)?prefix|globalconfig|loglevel)$/;
for (const name of Object.keys(process.env)) if (ADDED_BY_NPM.test(name)) delete process.env[name];
const folders = process.env.PATH.split(delimiter);
process.env.PATH = folders.slice(folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1).join(delimiter);
createRequire(import.meta.url)('../bin/snowpea.js');
