import type { Environment } from '../../../protocol/home.ts';
import { configuredKeys } from '../../providers/selection.ts';
import { Secrets } from '../../settings/secrets.ts';
import { SettingsStore } from '../../settings/settings-store.ts';
import { searchKeys } from './providers.ts';
import { describeOutcome, type SearchOutcome, search } from './search.ts';

const TRIAL_RESULTS = 5;

/** One query without a daemon. This file is a bundle of its own, which `snowpea search test` loads. */
export async function trySearch(
  home: string,
  env: Environment,
  query: string,
): Promise<{ outcome: SearchOutcome; text: string }> {
  const settings = new SettingsStore(home).global.read();
  const secrets = new Secrets();
  secrets.add([...configuredKeys(settings, env), ...searchKeys(settings.search, env)]);
  const outcome = await search(settings.search, { query, limit: TRIAL_RESULTS, env, mask: secrets.mask });
  return { outcome, text: describeOutcome(outcome).join('\n') };
}
