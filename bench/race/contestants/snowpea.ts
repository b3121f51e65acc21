import { join } from 'node:path';
import { chat } from '../../../fixtures/model-server/chat.ts';
import type { Contestant } from '../contestant.ts';

export const snowpea: Contestant = {
  name: 'snowpea',
  label: 'snowpea',
  format: chat,
  executable: (nodeModules) => join(nodeModules, '.bin', 'snowpea'),
  configure: (model) => ({
    files: { '.snowpea/settings.json': { ...model.settings(), agents: { max_concurrent: 50 } } },
  }),
  interactive: ['--mode', 'auto'],
  headless: (prompt) => ['--mode', 'auto', '-c', prompt],
  shellCall: (command) => ({ name: 'shell', args: { command } }),
  stopDaemon: ['daemon', 'stop'],
};
