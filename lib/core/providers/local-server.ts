// Asks a server of the user's own what its model can do. Each answer is kept until a request to it fails.
import { authHeaders } from './auth-headers.ts';
import { serverUrl, urlUnder } from './base-url.ts';
import { failure } from './failures.ts';
import type { Endpoint } from './provider.ts';
import { ask } from './transport/ask.ts';

/** Ollama's own default can be 4096 tokens, which a single file fills. */
const OLLAMA_WINDOW = 32_768;
/** The first release that can be told not to truncate. */
const OLDEST_OLLAMA = '0.12.6';
const LOADING = 503;

export interface LocalModel {
  window: number | undefined;
  vision: boolean;
}

interface OllamaShow {
  parameters: string;
  capabilities: string[];
  model_info: Record<string, unknown>;
}

interface LmStudioModel {
  key: string;
  loaded_instances?: { id: string; config?: { context_length?: number } }[];
  capabilities?: { vision?: boolean };
}

const answers = new Map<string, Map<string, Promise<LocalModel | undefined>>>();
const tokens = (value: unknown): number | undefined =>
  Number.isInteger(Number(value)) && Number(value) > 0 ? Number(value) : undefined;
const listIn = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value.filter(Boolean) : []);

export function forgetLocalServer({ baseUrl }: Endpoint): void {
  answers.delete(baseUrl);
}

function remembered(question: (endpoint: Endpoint) => Promise<LocalModel | undefined>, name: string): typeof question {
  return (endpoint) => {
    const known = answers.get(endpoint.baseUrl) ?? new Map();
    answers.set(endpoint.baseUrl, known);
    const key = `${name} ${endpoint.model} ${endpoint.window}`;
    if (!known.has(key)) {
      const answer = question(endpoint);
      answer.catch(() => known.delete(key));
      known.set(key, answer);
    }
    return known.get(key);
  };
}

async function query<Shape>(
  endpoint: Endpoint,
  url: URL,
  body?: object,
  isFailure = (status: number): boolean => status === LOADING,
): Promise<Partial<Shape> | undefined> {
  const answer = await ask<Shape>(endpoint, {
    url,
    headers: authHeaders(endpoint),
    body: body && JSON.stringify(body),
  });
  if (isFailure(answer.status)) throw answer.failure();
  return answer.json;
}

/** A build from source calls itself 0.0.0. Servers that imitate the API make up a version, and list no tokenizer. */
function truncatesSilently(version: string, modelInfo: OllamaShow['model_info']): boolean {
  const older = version.localeCompare(OLDEST_OLLAMA, 'en', { numeric: true }) < 0 && !version.startsWith('0.0.0');
  return older && 'tokenizer.ggml.model' in modelInfo;
}

/** Undefined when the server is not Ollama. The window is the one that snowpea will ask it for. */
export const ollamaModel = remembered(async (endpoint) => {
  const { baseUrl, model, env } = endpoint;
  const version = (await query<{ version: string }>(endpoint, serverUrl(baseUrl, '/api/version')))?.version;
  if (typeof version !== 'string') return undefined;
  const [shown, running] = await Promise.all([
    // A passing fault must not make it look like another server, whose requests would go to /v1 and be truncated.
    query<OllamaShow>(endpoint, serverUrl(baseUrl, '/api/show'), { model }, (status) => status >= 500),
    query<{ models: { name: string; context_length: number }[] }>(endpoint, serverUrl(baseUrl, '/api/ps')),
  ]);
  if (!shown?.model_info) return undefined;
  if (truncatesSilently(version, shown.model_info)) {
    const cause = 'is an old Ollama, which drops part of a long conversation without saying so';
    throw failure(endpoint, 'rejected', `${cause}. Update it to ${OLDEST_OLLAMA} or later.`);
  }
  const trained = tokens(shown.model_info[`${shown.model_info['general.architecture']}.context_length`]);
  const loaded = listIn(running?.models).find(({ name }) => name === model || name === `${model}:latest`);
  const chosen =
    endpoint.window ??
    tokens(/^num_ctx\s+(\d+)/m.exec(shown.parameters ?? '')?.[1]) ??
    tokens(env.OLLAMA_CONTEXT_LENGTH);
  const wanted = chosen ?? Math.max(tokens(loaded?.context_length) ?? 0, OLLAMA_WINDOW);
  return { window: Math.min(wanted, trained ?? wanted), vision: listIn(shown.capabilities).includes('vision') };
}, 'ollama');

async function llamaCppModel(endpoint: Endpoint): Promise<LocalModel> {
  type Props = { default_generation_settings: { n_ctx?: number }; modalities: { vision?: boolean } };
  const props = await query<Props>(
    endpoint,
    serverUrl(endpoint.baseUrl, `/props?model=${encodeURIComponent(endpoint.model)}`),
  );
  return { window: tokens(props?.default_generation_settings?.n_ctx), vision: props?.modalities?.vision === true };
}

async function lmStudioModel(endpoint: Endpoint): Promise<LocalModel | undefined> {
  const listing = await query<{ models: LmStudioModel[] }>(endpoint, serverUrl(endpoint.baseUrl, '/api/v1/models'));
  const model = listIn(listing?.models).find(
    ({ key, loaded_instances }) =>
      key === endpoint.model || listIn(loaded_instances).some(({ id }) => id === endpoint.model),
  );
  if (!model) return undefined;
  const window = tokens(model.loaded_instances?.[0]?.config?.context_length);
  // The first request loads the model, and only then does it have a window.
  if (!window) forgetLocalServer(endpoint);
  return { window, vision: model.capabilities?.vision === true };
}

export const localModel = remembered(async (endpoint) => {
  const ollama = await ollamaModel(endpoint);
  if (ollama) return ollama;
  type Listed = { id: string; owned_by?: string; max_model_len?: number; context_length?: number };
  const models = listIn((await query<{ data: Listed[] }>(endpoint, urlUnder(endpoint.baseUrl, '/models')))?.data);
  // A server with one model answers to any name.
  const listed = models.find(({ id }) => id === endpoint.model) ?? (models.length === 1 ? models[0] : undefined);
  if (listed?.owned_by === 'llamacpp') return llamaCppModel(endpoint);
  const window = tokens(listed?.max_model_len ?? listed?.context_length);
  return window ? { window, vision: false } : lmStudioModel(endpoint);
}, 'any');
