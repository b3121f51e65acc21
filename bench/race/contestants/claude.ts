import { join } from 'node:path';
import { anthropic } from '../../../fixtures/model-server/anthropic.ts';
import { type Contestant, DUMMY_KEY } from '../contestant.ts';

export const claude: Contestant = {
  name: 'claude',
  label: 'Claude Code',
  release: { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  format: anthropic,
  executable: (nodeModules) => join(nodeModules, '.bin', 'claude'),
  configure: ({ url }, project) => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    files: {
      '.claude.json': { hasCompletedOnboarding: true, projects: { [project]: { hasTrustDialogAccepted: true } } },
      '.claude/settings.json': { permissions: { defaultMode: 'default', allow: ['Bash', 'Read'] } },
    },
  }),
  interactive: [],
  headless: (prompt) => ['-p', prompt],
  shellCall: (command) => ({ name: 'Bash', args: { command } }),
};
