import type { Result } from '../../protocol/api.ts';
import type { Credential, LocalServer, ProviderListing } from '../../protocol/providers.ts';
import type { Choice, Prompts } from './prompts.ts';

export interface Candidate {
  provider: ProviderListing;
  /** The saved address, or the vendor's usual one. */
  baseUrl: string;
  credentials: Credential[];
  /** Set when a server that answers was picked. */
  server?: LocalServer;
}

export const isSelfHosted = ({ authMethods }: ProviderListing): boolean => authMethods.includes('none');

function stateOf({ provider, credentials: [credential] }: Candidate): string {
  if (credential?.source === 'environment') return `key found in ${credential.variable}`;
  if (credential) return credential.source === 'login' ? 'signed in' : 'key saved';
  return provider.authMethods.includes('login') ? 'sign in, or use a key' : '';
}

function choicesFor(value: Candidate, servers: LocalServer[]): Choice<Candidate>[] {
  const { provider } = value;
  const mark = provider.default && 'current';
  const detail = (...parts: (string | false)[]): string => parts.filter(Boolean).join(' · ');
  if (!isSelfHosted(provider)) {
    return [{ label: provider.label, detail: detail(stateOf(value), mark), value, preferred: provider.default }];
  }
  const running = servers.map((server) => {
    const { baseUrl, models } = server;
    const preferred = provider.default && baseUrl === value.baseUrl;
    const listed = models.slice(0, 3).join(', ') + (models.length > 3 ? ` and ${models.length - 3} more` : '');
    return {
      label: `${provider.label} at ${new URL(baseUrl).host}`,
      detail: detail(listed || 'no models yet', preferred && mark),
      value: { ...value, server },
      preferred,
    };
  });
  const preferred = provider.default && !running.some((choice) => choice.preferred);
  const label = running.length > 0 ? 'Another server' : provider.label;
  return [
    ...running,
    { label, detail: detail('Ollama, llama.cpp, LM Studio, vLLM or a gateway', preferred && mark), value, preferred },
  ];
}

/** What is ready to use comes first. */
export function chooseProvider(
  prompts: Prompts,
  providers: ProviderListing[],
  { vendors, servers }: Result<'provider.discover'>,
): Promise<Candidate> {
  const choices = providers.flatMap((provider) =>
    choicesFor({ provider, baseUrl: '', credentials: [], ...vendors[provider.vendor] }, servers),
  );
  const readiness = ({ value }: Choice<Candidate>): number => Number(value.provider.configured || !!value.server);
  return prompts.choose(
    'Where do your models come from?',
    choices.toSorted((a, b) => readiness(b) - readiness(a)),
  );
}
