import { join } from 'node:path';
import { chat } from '../../../fixtures/model-server/chat.ts';
import { type Contestant, DUMMY_KEY } from '../contestant.ts';

export const pi: Contestant = {
  name: 'pi',
  label: 'pi',
  release: { name: '@earendil-works/pi-coding-agent', version: '1.11.0' },
  minimumNode: '22.19',
  format: chat,
  executable: (nodeModules) => join(nodeModules, '.bin', 'pi'),
  configure: ({ url }) => ({
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    files: {
      '.pi/agent/models.json': {
        providers: {
          local: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: DUMMY_KEY, models: [{ id: 'mock' }] },
        },
      },
      '.pi/agent/settings.json': { defaultProvider: 'local', defaultModel: 'mock' },
    },
  }),
  interactive: [],
  headless: (prompt) => ['-p', prompt],
  shellCall: (command) => ({ name: 'bash', args: { command } }),
};
