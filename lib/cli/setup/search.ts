import type { Client } from '../../client/client.ts';
import type { Params } from '../../protocol/api.ts';
import type { SearchProviderListing } from '../../protocol/search.ts';
import { usageProblem } from '../arguments.ts';
import type { Prompts } from './prompts.ts';
import type { Save, SetupContext } from './section.ts';

const NEEDS = { nothing: 'needs no key', key: 'needs a key', baseUrl: 'needs the address of your instance' };

function save(client: Client, choice: Params<'search.setup'>): Save {
  return async () => {
    const { provider } = await client.call('search.setup', choice);
    return {
      line: `Web search: ${provider}. Try it with: snowpea search test "snow peas"`,
      json: { search: provider },
    };
  };
}

export async function fromFlags({ client, flags }: SetupContext): Promise<Save> {
  const providers = await client.call('search.providers', {});
  const typed = flags.text('searchProvider')?.trim().toLowerCase();
  const listing = providers.find(({ provider }) => provider === typed);
  if (!listing) {
    throw usageProblem(`--search-provider must be one of: ${providers.map(({ provider }) => provider).join(', ')}.`);
  }
  const { provider, needs, configured, variable } = listing;
  const choice = { provider, key: flags.text('searchKey'), baseUrl: flags.text('searchUrl') };
  if (needs !== 'nothing' && !configured && !choice[needs]?.trim()) {
    const flag = needs === 'key' ? '--search-key' : '--search-url';
    throw usageProblem(`${provider} ${NEEDS[needs]}. Pass ${flag}, or set ${variable}.`);
  }
  return save(client, choice);
}

function stateOf({ needs, configured, paid, default: current }: SearchProviderListing): string {
  const state = configured && needs !== 'nothing' ? 'ready' : NEEDS[needs];
  return [state, paid && 'paid', current && 'current'].filter(Boolean).join(' · ');
}

export async function ask(prompts: Prompts, context: SetupContext): Promise<Save> {
  const { client } = context;
  const providers = await client.call('search.providers', {});
  const { provider, label, needs, configured } = await prompts.choose(
    'Who should answer web searches?',
    providers.map((value) => ({ label: value.label, detail: stateOf(value), value, preferred: value.default })),
  );
  if (needs === 'nothing') return save(client, { provider });
  if (configured) prompts.say('Enter keeps the one that you have.');
  const answer = await (needs === 'key' ? prompts.secret(`${label} API key`) : prompts.text(`${label} address`, ''));
  return answer || configured ? save(client, { provider, [needs]: answer || undefined }) : ask(prompts, context);
}
