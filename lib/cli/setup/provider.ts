import { usageProblem } from '../arguments.ts';
import type { Prompts } from './prompts.ts';
import type { Save, SetupContext } from './section.ts';

function save({ client }: SetupContext, draft: { vendor: string }): Save {
  return async () => {
    const json = await client.call('provider.setup', draft);
    return { line: `Default model: ${json.vendor}/${json.model}. Saved to ${json.path}.`, json };
  };
}

export async function fromFlags(context: SetupContext): Promise<Save> {
  const { flags } = context;
  const vendor = flags.text('vendor');
  if (!vendor) throw usageProblem('Name the vendor too, as in `snowpea setup --vendor anthropic --key …`.');
  const draft = { vendor, key: flags.text('key'), model: flags.text('model'), baseUrl: flags.text('baseUrl') };
  return save(context, draft);
}

export async function ask(prompts: Prompts, context: SetupContext): Promise<Save> {
  const providers = await context.client.call('provider.list', {});
  const vendor = await prompts.choose(
    'Which provider?',
    providers.map(({ label, vendor }) => ({ label, value: vendor })),
  );
  const draft = { vendor, key: await prompts.secret('API key') };
  return save(context, draft);
}
