import type { Params } from '../../protocol/api.ts';
import { describeFailure } from '../../protocol/errors.ts';
import type { ProviderListing } from '../../protocol/providers.ts';
import type { App } from '../app.ts';
import type { DialogFactory } from '../dialogs/dialogs.ts';
import { menu } from '../dialogs/menu.ts';
import { type FieldOptions, textField } from '../dialogs/text-field.ts';
import { errorBlock, noteBlock } from '../transcript/blocks.ts';
import { hanging, oneLine } from '../views/format.ts';

type Setup = Params<'provider.setup'>;
type Question = FieldOptions & { field: 'key' | 'baseUrl' | 'model' };

function questionsFor({ vendor, label, defaultModel, configured }: ProviderListing): Question[] {
  const local = vendor === 'local';
  const stored = 'It is saved in settings.json, which only you can read.';
  const key = { field: 'key', title: `API key for ${oneLine(label)}`, secret: true } as const;
  const questions: (Question | false)[] = [
    local && { field: 'baseUrl', title: 'Server URL', note: 'Leave it empty for Ollama, at http://localhost:11434/v1' },
    defaultModel === null && { field: 'model', title: 'Model', note: 'Its name, as the server lists it.' },
    { ...key, note: local || configured ? `Leave it empty if none is needed. ${stored}` : stored },
  ];
  return questions.filter((question) => question !== false);
}

/** Undefined when the user backs out. */
async function askDetails(app: App, provider: ProviderListing): Promise<Setup | undefined> {
  const setup: Setup = { vendor: provider.vendor };
  for (const question of questionsFor(provider)) {
    const answer = await app.ask(textField(question));
    if (answer === undefined) return undefined;
    if (answer) setup[question.field] = answer;
  }
  return setup;
}

/** Asks for a vendor and its key until one is saved or the user gives up. */
export async function setUpProvider(app: App): Promise<void> {
  const { transcript } = app.state;
  const providers = await app.daemon.call('provider.list', {});
  const vendors = (): DialogFactory<ProviderListing> =>
    menu({
      title: 'Choose a model provider',
      body: (width) => hanging('', ['snowpea needs an API key, or a server of your own.'], width),
      items: providers.map((value) => ({
        label: oneLine(value.label),
        detail: oneLine(value.defaultModel ?? ''),
        value,
      })),
      verb: 'pick',
      searchable: true,
    });
  for (let provider = await app.ask(vendors(), 'setup'); provider; provider = await app.ask(vendors())) {
    const setup = await askDetails(app, provider);
    if (!setup) continue;
    try {
      const { vendor, model, path } = await app.daemon.call('provider.setup', setup);
      transcript.add(noteBlock(`Saved ${vendor}/${model} in ${path}`));
      return;
    } catch (error) {
      transcript.add(errorBlock(describeFailure(error).message));
    }
  }
  transcript.add(noteBlock('No model is set up. Type /model when you are ready.'));
}
