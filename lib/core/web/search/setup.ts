import type { Params, Result } from '../../../protocol/api.ts';
import { SnowpeaError } from '../../../protocol/errors.ts';
import type { Environment } from '../../../protocol/home.ts';
import type { SettingsStore } from '../../settings/settings-store.ts';
import { checkedBaseUrl } from './endpoint.ts';
import { accountOf, searchProviderNamed } from './providers.ts';

/** Saves a search provider as the first choice, once it has what it needs. */
export async function setUpSearch(
  { global }: SettingsStore,
  { provider: typed, key, baseUrl }: Params<'search.setup'>,
  env: Environment,
): Promise<Result<'search.setup'>> {
  const provider = searchProviderNamed(typed);
  const { id, needs, variable } = provider;
  if (key?.trim() && needs !== 'key') throw new SnowpeaError('invalid_params', `${id} takes no key. Leave it out.`);
  const { search } = global.read();
  const entry = {
    ...search.credentials[id],
    ...(key?.trim() && { api_key: key.trim() }),
    ...(baseUrl?.trim() && { base_url: baseUrl.trim() }),
  };
  const account = accountOf(provider, { ...search, credentials: { [id]: entry } }, env);
  if (account.problem) {
    const what = needs === 'key' ? 'a key' : 'the address of an instance';
    throw new SnowpeaError('invalid_params', `${id} needs ${what}. Give one, or set ${variable}.`);
  }
  const address = checkedBaseUrl(account);
  if (entry.base_url) entry.base_url = address;
  await global.update((stored) => {
    stored.search = { ...stored.search, provider: id };
    if (Object.keys(entry).length > 0) stored.search.credentials = { ...stored.search.credentials, [id]: entry };
  });
  return { provider: id, path: global.path };
}
