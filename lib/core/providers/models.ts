import type { Settings } from '../settings/schema.ts';
import { authHeaders } from './auth-headers.ts';
import { urlUnder } from './base-url.ts';
import { modelFacts } from './facts.ts';
import type { Endpoint } from './provider.ts';
import { vendorSettings } from './selection.ts';
import { withToken } from './signed-in.ts';
import { type FormatName, vendorNamed } from './vendors.ts';

/** How long anyone waits for a local server to tell its window. A later answer serves the next caller. */
const PATIENCE_MS = 250;
const LIST_PATHS: Record<FormatName, string> = {
  anthropic: '/v1/models?limit=1000',
  chat: '/models',
  responses: '/models',
  gemini: '/models?pageSize=1000',
};
/** Listed beside the chat models, but of no use to an agent. */
const NOT_FOR_CHAT = /embed|whisper|transcribe|moderation|realtime|dall-e|(^|-)(tts|image|audio|sora)(-|$)/i;

const deadlines = new WeakMap<object, Promise<undefined>>();

/** Null when unknown. Never throws. */
export async function contextWindow(
  endpoint: Endpoint,
  settings: Pick<Settings, 'providers' | 'models'>,
): Promise<number | null> {
  const { provider, model } = endpoint;
  const known = vendorSettings(settings, provider).context_window ?? modelFacts(provider, model)?.window;
  if (known || !vendorNamed(provider).selfHosted) return known ?? null;
  const answer = (await import('./local-server.ts')).localModel(endpoint);
  const deadline =
    deadlines.get(answer) ??
    new Promise<undefined>((expire) => setTimeout(() => expire(undefined), PATIENCE_MS).unref());
  deadlines.set(answer, deadline);
  return (await Promise.race([answer, deadline]).catch(() => undefined))?.window ?? null;
}

/** A model that nothing is known of is taken not to see. */
export async function canSee(endpoint: Endpoint): Promise<boolean> {
  if (!vendorNamed(endpoint.provider).selfHosted) return modelFacts(endpoint.provider, endpoint.model)?.vision ?? false;
  // The request itself reports a server that cannot be reached.
  const answer = (await import('./local-server.ts')).localModel(endpoint);
  return answer.then(
    (model) => model?.vision ?? false,
    () => true,
  );
}

interface Listing {
  data: { id?: string }[];
  /** Gemini's models have a `name`, those of a ChatGPT plan a `slug`. */
  models: { name?: string; supportedGenerationMethods?: string[]; slug?: string; visibility?: string }[];
}

/** The chat models that the endpoint reports. Throws ProviderError. */
export const listModels = (endpoint: Endpoint): Promise<string[]> => withToken(endpoint, askForModels);

async function askForModels(endpoint: Endpoint): Promise<string[]> {
  const { ask } = await import('./transport/ask.ts');
  const url = urlUnder(endpoint.baseUrl, LIST_PATHS[vendorNamed(endpoint.provider).format]);
  const answer = await ask<Listing>(endpoint, { url, headers: authHeaders(endpoint) });
  const { data, models } = answer.json ?? {};
  // Ollama without any model answers `data: null`.
  if (data === null) return [];
  const ids = Array.isArray(data)
    ? data.map((model) => model?.id)
    : Array.isArray(models) &&
      models
        .filter(
          (model) => model?.supportedGenerationMethods?.includes('generateContent') || model?.visibility === 'list',
        )
        .map(({ name, slug }) => slug ?? name);
  if (!ids) throw answer.failure();
  return ids
    .filter((id) => typeof id === 'string')
    .map((id) => (data ? id : id.replace(/^models\//, '')))
    .filter((id) => !NOT_FOR_CHAT.test(id));
}
