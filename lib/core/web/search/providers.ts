import { SnowpeaError } from '../../../protocol/errors.ts';
import type { Environment } from '../../../protocol/home.ts';
import type { SearchProviderListing } from '../../../protocol/search.ts';
import type { Settings } from '../../settings/schema.ts';

export type SearchSettings = Settings['search'];
export type SearchProviderId = 'ddgs' | 'brave_free' | 'tavily' | 'searxng' | 'exa';

export interface SearchProvider {
  id: SearchProviderId;
  label: string;
  needs: SearchProviderListing['needs'];
  variable?: string;
  baseUrl?: string;
  paid?: true;
}

/** In the order of fallback. How to talk to each is in `apis.ts`, which loads with the first search. */
const searchProviders: SearchProvider[] = [
  { id: 'ddgs', label: 'DuckDuckGo', needs: 'nothing', baseUrl: 'https://html.duckduckgo.com' },
  {
    id: 'brave_free',
    label: 'Brave Search',
    needs: 'key',
    variable: 'BRAVE_API_KEY',
    baseUrl: 'https://api.search.brave.com',
  },
  { id: 'tavily', label: 'Tavily', needs: 'key', variable: 'TAVILY_API_KEY', baseUrl: 'https://api.tavily.com' },
  { id: 'searxng', label: 'SearXNG', needs: 'baseUrl', variable: 'SEARXNG_URL' },
  { id: 'exa', label: 'Exa', needs: 'key', variable: 'EXA_API_KEY', baseUrl: 'https://api.exa.ai', paid: true },
];

/** A provider with what the settings and the environment hold for it. */
export interface SearchAccount {
  provider: SearchProvider;
  key?: string;
  baseUrl?: string;
  /** Why it cannot be asked, and what to do. */
  problem?: string;
}

function findProvider(typed: string): SearchProvider | undefined {
  const name = typed.trim().toLowerCase();
  return searchProviders.find(({ id, label }) => name === id || name === label.toLowerCase().split(' ')[0]);
}

export function searchProviderNamed(typed: string): SearchProvider {
  const provider = findProvider(typed);
  if (provider) return provider;
  const ids = searchProviders.map(({ id }) => id).join(', ');
  throw new SnowpeaError('invalid_params', `There is no search provider "${typed}". Use one of ${ids}.`);
}

export function accountOf(provider: SearchProvider, { credentials }: SearchSettings, env: Environment): SearchAccount {
  const { id, needs, variable } = provider;
  const given = { key: credentials[id]?.api_key?.trim(), baseUrl: credentials[id]?.base_url?.trim() };
  if (needs === 'nothing') return { provider, baseUrl: given.baseUrl || provider.baseUrl };
  given[needs] ||= variable && env[variable]?.trim();
  const missing = `It has no ${needs === 'key' ? 'key' : 'address'}. Set ${variable}, or run \`snowpea setup search\`.`;
  return {
    provider,
    key: given.key,
    baseUrl: given.baseUrl || provider.baseUrl,
    problem: given[needs] ? undefined : missing,
  };
}

/** Whom to ask, in order: the provider named for this query, the user's choice, then the free ones. */
export function searchOrder(settings: SearchSettings, env: Environment, named?: string): SearchAccount[] {
  const chosen = searchProviderNamed(settings.provider);
  const others = settings.fallback ? searchProviders.filter(({ paid }) => !paid) : [];
  const order = new Set([named?.trim() ? searchProviderNamed(named) : chosen, chosen, ...others]);
  return [...order].map((provider) => {
    const account = accountOf(provider, settings, env);
    if (provider === chosen) return account;
    if (!settings.fallback) return { provider, problem: `search.fallback is off, so only ${chosen.id} is asked.` };
    // A key that merely lies in the environment is no consent to spend money.
    if (provider.paid && !account.problem && !settings.credentials[provider.id]?.api_key) {
      return { provider, problem: 'It is a paid service that is not set up in snowpea. Run `snowpea setup search`.' };
    }
    return account;
  });
}

/** The user's choice and, when that lacks its key or address, who would answer instead. */
export function describeSearchProvider(settings: SearchSettings, env: Environment): string {
  if (!findProvider(settings.provider)) return `${settings.provider} (unknown)`;
  const order = searchOrder(settings, env);
  const usable = order.find(({ problem }) => !problem);
  return [...new Set([order[0], usable])].map((account) => account?.provider.id ?? 'none').join(' → ');
}

export function listSearchProviders(settings: SearchSettings, env: Environment): SearchProviderListing[] {
  return searchProviders.map((provider) => ({
    provider: provider.id,
    label: provider.label,
    needs: provider.needs,
    variable: provider.variable ?? null,
    paid: provider.paid ?? false,
    configured: !accountOf(provider, settings, env).problem,
    default: provider === findProvider(settings.provider),
  }));
}

/** Every search key, in use or not. */
export function searchKeys({ credentials }: SearchSettings, env: Environment): string[] {
  const stored = Object.values(credentials).map(({ api_key }) => api_key);
  const inherited = searchProviders.map(({ needs, variable }) => (needs === 'key' && variable ? env[variable] : ''));
  return [...stored, ...inherited].flatMap((key) => key?.trim() || []);
}
