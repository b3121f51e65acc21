import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { responses } from '../../../fixtures/model-server/responses.ts';
import { type Contestant, DUMMY_KEY } from '../contestant.ts';

export const codex: Contestant = {
  name: 'codex',
  label: 'Codex',
  release: { name: '@openai/codex', version: '0.177.4' },
  format: responses,
  // The native program: npm's launcher would add a start of Node to each of its times.
  executable(nodeModules) {
    const vendor = join(nodeModules, '@openai', `codex-linux-${process.arch}`, 'vendor');
    return join(vendor, ...readdirSync(vendor).slice(0, 1), 'bin', 'codex');
  },
  configure: ({ url }, project) => ({
    env: { LOCAL_KEY: DUMMY_KEY },
    files: {
      '.codex/config.toml': `model = "mock"
model_provider = "local"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { daemon_updates = false, plugins = false }
model_providers.local = { name = "local", base_url = "${url}/v1", wire_api = "responses", env_key = "LOCAL_KEY" }
projects.${JSON.stringify(project)}.trust_level = "trusted"
`,
    },
  }),
  interactive: [],
  headless: (prompt) => ['exec', prompt],
  shellCall: (cmd) => ({ name: 'exec_command', args: { cmd } }),
  stopDaemon: ['app-server', 'daemon', 'stop'],
};
