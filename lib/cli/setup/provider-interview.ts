import type { Client } from '../../client/client.ts';
import { describeFailure } from '../../protocol/errors.ts';
import type { Credential, ProbeFailure, VendorDraft } from '../../protocol/providers.ts';
import type { Choice, Prompts } from './prompts.ts';
import { type Candidate, isSelfHosted } from './provider-choice.ts';

const MAX_LISTED_MODELS = 20;

type Next = 'key' | 'model' | 'address' | 'retry' | 'restart' | 'save';
type Proof = Pick<VendorDraft, 'key' | 'use'>;

const NEXT_STEPS: Record<Next, string> = {
  key: 'Change the key',
  model: 'Change the model',
  address: 'Change the address',
  retry: 'Try again',
  restart: 'Choose another provider',
  save: 'Save it anyway',
};

const FAILURES: Record<ProbeFailure['cause'], { headline?: string; next: Next }> = {
  auth: { headline: 'The key was refused.', next: 'key' },
  quota: { headline: 'The credit or quota is used up.', next: 'restart' },
  unknown_model: { headline: 'The model is unknown.', next: 'model' },
  unreachable: { headline: 'The server could not be reached.', next: 'address' },
  other: { next: 'retry' },
};

/** Fills in one vendor's settings, and corrects them until a real request works. */
export class ProviderInterview {
  private readonly prompts: Prompts;
  private readonly client: Client;
  private readonly candidate: Candidate;
  private readonly draft: VendorDraft;

  constructor(prompts: Prompts, client: Client, candidate: Candidate) {
    this.prompts = prompts;
    this.client = client;
    this.candidate = candidate;
    this.draft = { vendor: candidate.provider.vendor };
  }

  /** Undefined when the user wants another provider. */
  async run(): Promise<VendorDraft | undefined> {
    const { provider, server } = this.candidate;
    if (server) this.useServer(server.baseUrl);
    else await (isSelfHosted(provider) ? this.askAddress() : this.askKey());
    await this.askModel();
    for (let failure = await this.check(); failure; failure = await this.check()) {
      const next = await this.askNext(failure);
      if (next === 'restart') return undefined;
      if (next === 'save') break;
      if (next === 'key') await this.askKey();
      if (next === 'model') await this.askModel();
      if (next === 'address') await this.askAddress();
    }
    return this.draft;
  }

  private useServer(baseUrl: string): void {
    this.draft.baseUrl = baseUrl;
    // Choosing the saved key was about the address before this one.
    if (isSelfHosted(this.candidate.provider)) this.draft.use = undefined;
  }

  private async askAddress(): Promise<void> {
    this.useServer(await this.prompts.text('Address', this.draft.baseUrl ?? this.candidate.baseUrl));
  }

  private async askKey(): Promise<void> {
    const { provider, credentials } = this.candidate;
    const ways: Choice<() => Promise<Proof | undefined>>[] = credentials
      .filter((found, index) => credentials.findIndex(({ source }) => source === found.source) === index)
      .flatMap((found) => keepChoices(found, credentials))
      .map((choice) => ({ ...choice, value: async () => choice.value }));
    if (provider.authMethods.includes('login')) {
      ways.push({ label: 'Sign in with a browser', value: () => this.signIn() });
    }
    // After a refusal, the key that was found is the one that does not work.
    ways.push({ label: 'Type an API key', value: () => this.typeKey(), preferred: this.draft.model !== undefined });
    let proof: Proof | undefined;
    while (!proof) {
      proof = await (ways.length > 1
        ? (await this.prompts.choose(`How should snowpea reach ${provider.label}?`, ways))()
        : this.typeKey());
    }
    Object.assign(this.draft, { key: undefined, use: undefined }, proof);
  }

  private async typeKey(): Promise<Proof | undefined> {
    const { provider } = this.candidate;
    this.prompts.say('The key is saved in settings.json, which only you can read.');
    const key = await this.prompts.secret(`${provider.label} API key`);
    if (key) return { key };
    return isSelfHosted(provider) ? { use: 'environment' } : undefined;
  }

  private async signIn(): Promise<Proof | undefined> {
    const { signIn } = await import('./login.ts');
    try {
      const { account } = await signIn(this.client, { vendor: this.draft.vendor }, this.prompts);
      this.prompts.success(`Signed in${account ? ` as ${account}` : ''}.`);
      return { use: 'login' };
    } catch (error) {
      if (describeFailure(error).code !== 'provider_error') throw error;
      this.prompts.problem(describeFailure(error).message);
      return undefined;
    }
  }

  private async askModel(): Promise<void> {
    const { provider, credentials } = this.candidate;
    const { key, use = key ? undefined : credentials[0]?.source } = this.draft;
    // Hosted vendors list hundreds of models, but a plan or a local server has only its own few.
    const asksServer = isSelfHosted(provider) || use === 'login' || this.draft.model !== undefined;
    const reported = asksServer ? await this.client.call('provider.models', this.draft).catch((): string[] => []) : [];
    const suggested = provider.models.filter((model) => reported.length === 0 || reported.includes(model));
    const models = [...new Set([...suggested, ...reported])].slice(0, MAX_LISTED_MODELS);
    const choices = [...models.map((label) => ({ label, value: label })), { label: 'Another model', value: '' }];
    const picked = models.length > 0 && (await this.prompts.choose('Which model?', choices));
    this.draft.model = picked || (await this.prompts.text('Model name'));
  }

  private async check(): Promise<(ProbeFailure & { unusable?: true }) | null> {
    const { vendor, model } = this.draft;
    this.prompts.heading(`Trying ${vendor}/${model} with one short request…`);
    try {
      const failure = await this.client.call('provider.check', this.draft);
      if (!failure) this.prompts.success('It answers.');
      return failure;
    } catch (error) {
      // No request could be made of what was typed.
      const { code, message } = describeFailure(error);
      if (code !== 'not_configured' && code !== 'invalid_config') throw error;
      return { cause: code === 'not_configured' ? 'auth' : 'unreachable', message, unusable: true };
    }
  }

  private askNext({ cause, message, unusable }: ProbeFailure & { unusable?: true }): Promise<Next> {
    const { headline, next } = FAILURES[cause];
    // The commands that the message suggests are what the list below does.
    const detail = message.replace(/(?<=\))\. (?!Check|For)[^()]*$|(, or run|\. Run): snowpea setup .*$/, '.');
    this.prompts.problem(headline ?? detail);
    if (headline) this.prompts.say(detail);
    const steps = (Object.keys(NEXT_STEPS) as Next[]).filter((step) => step !== 'save' || !unusable);
    return this.prompts.choose(
      'What now?',
      steps.map((value) => ({ label: NEXT_STEPS[value], value, preferred: value === next })),
    );
  }
}

function keepChoices(found: Credential, all: Credential[]): Choice<Proof>[] {
  if (found.source === 'login') return [{ label: 'Stay signed in', value: {} }];
  if (found.source !== 'environment') return [{ label: 'Use the saved key', value: { use: 'settings' } }];
  const replaces = all.some(({ source }) => source === 'settings') ? '; removes the saved key' : '';
  return [
    { label: `Use ${found.variable}`, detail: `stays in the environment${replaces}`, value: { use: 'environment' } },
    { label: `Copy ${found.variable} into settings.json`, value: { key: process.env[found.variable] } },
  ];
}
