import { listSearchProviders } from '../web/search/providers.ts';
import type { Check } from './check.ts';

export const trustCheck: Check = {
  name: 'project',
  run({ core, workdir, settings }) {
    settings();
    // Only the names: a value may hold a key.
    const waiting = [...new Set(core.settings.untrusted(workdir).map(({ path }) => path.join('.')))];
    if (waiting.length === 0) return { status: 'ok', detail: 'Nothing is waiting for trust.' };
    return {
      status: 'warn',
      detail: `Inactive until trusted: ${waiting.join(', ')}.`,
      fix: "Read the project's settings, then run: snowpea trust",
    };
  },
};

export const searchCheck: Check = {
  name: 'search',
  run({ env, settings }) {
    const chosen = listSearchProviders(settings().search, env).find((provider) => provider.default);
    if (chosen?.configured) return { status: 'ok', detail: chosen.label };
    const detail = chosen
      ? `${chosen.label} lacks its ${chosen.needs === 'key' ? 'key' : 'address'}.`
      : 'Unknown provider.';
    return { status: 'warn', detail, fix: 'Run: snowpea setup search' };
  },
};
