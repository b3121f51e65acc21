import type { Client } from '../../client/client.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { VendorDraft } from '../../protocol/providers.ts';
import { usageProblem } from '../arguments.ts';
import type { Prompts } from './prompts.ts';
import { chooseProvider } from './provider-choice.ts';
import { ProviderInterview } from './provider-interview.ts';
import type { Save, SetupContext } from './section.ts';

function save(client: Client, draft: VendorDraft): Save {
  return async () => {
    const json = await client.call('provider.setup', draft);
    const removed = json.keyRemoved ? " The previous server's key was removed." : '';
    const ending = json.signedOut ? ' The key replaces your sign-in.' : removed;
    return { line: `Default model: ${json.vendor}/${json.model}. Saved to ${json.path}.${ending}`, json };
  };
}

export async function fromFlags({ client, flags }: SetupContext): Promise<Save | undefined> {
  const vendor = flags.text('vendor');
  if (!vendor) throw usageProblem('Name the vendor too, as in `snowpea setup --vendor anthropic --key …`.');
  const draft: VendorDraft = {
    vendor,
    key: flags.text('key'),
    model: flags.text('model'),
    baseUrl: flags.text('baseUrl'),
  };
  if (flags.isOn('login')) {
    if (draft.key !== undefined) throw usageProblem('Pass either --key or --login.');
    if (!(await (await import('./login.ts')).signInAlone(client, { vendor }))) return undefined;
    draft.use = 'login';
  }
  const failure = flags.isOn('check') && (await client.call('provider.check', draft));
  if (failure) throw new SnowpeaError('not_configured', `Nothing was saved. ${failure.message}`);
  return save(client, draft);
}

export async function ask(prompts: Prompts, { client }: SetupContext): Promise<Save> {
  const [providers, found] = await Promise.all([
    client.call('provider.list', {}),
    client.call('provider.discover', {}),
  ]);
  for (;;) {
    const draft = await new ProviderInterview(prompts, client, await chooseProvider(prompts, providers, found)).run();
    if (draft) return save(client, draft);
  }
}
