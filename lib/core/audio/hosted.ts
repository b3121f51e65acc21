import { promises as fs } from 'node:fs';
import { basename } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import { urlUnder } from '../providers/base-url.ts';
import { parseJson } from '../providers/json.ts';
import { endpointFor } from '../providers/selection.ts';
import { exchange, type HttpRequest } from '../providers/transport/exchange.ts';
import { clip } from '../tools/bounds.ts';
import type { Place } from './engine.ts';
import type { ListeningJob } from './listeners.ts';
import type { SpeakingJob } from './speakers.ts';

const STALL_TIMEOUT_MS = 120_000;
const MAX_UPLOAD_BYTES = 25e6;
const MAX_ANSWER_BYTES = 100e6;

const failure = (message: string): SnowpeaError => new SnowpeaError('provider_error', message);

async function post(request: Omit<HttpRequest, 'stallTimeoutMs'>, key: string | undefined): Promise<Buffer> {
  const { host } = request.url;
  const chunks: Buffer[] = [];
  let bytes = 0;
  let status = 0;
  const headers = { ...request.headers, authorization: key ? `Bearer ${key}` : undefined };
  await exchange(
    { ...request, headers, stallTimeoutMs: STALL_TIMEOUT_MS },
    {
      start(code) {
        status = code;
      },
      receive(chunk) {
        bytes += chunk.length;
        if (bytes > MAX_ANSWER_BYTES) throw new Error('its answer does not end');
        chunks.push(chunk);
        return false;
      },
    },
  ).catch((error) => {
    request.signal?.throwIfAborted();
    throw failure(
      `${host} did not answer (${error.message || error.code || 'timed out'}). Check the address and the network.`,
    );
  });
  const body = Buffer.concat(chunks);
  if (status === 200) return body;
  const said = (parseJson(body.toString()) as { error?: { message?: unknown } } | undefined)?.error?.message;
  const detail = typeof said === 'string' ? `: ${clip(key ? said.replaceAll(key, '[key]') : said, 200)}` : '';
  throw failure(`${host} refused (${status}${detail}). Check the key and the model with \`snowpea setup audio\`.`);
}

export async function transcribeAtOpenAi(
  { path, language }: ListeningJob,
  { settings, env }: Place,
  signal: AbortSignal,
): Promise<string> {
  const model = settings.audio.stt.model || 'gpt-transcribe';
  const { baseUrl, apiKey } = endpointFor({ provider: 'openai', model }, settings, env);
  const audio = await fs.readFile(path);
  if (audio.length > MAX_UPLOAD_BYTES)
    throw failure('OpenAI takes 25 MB of audio at most. Split or compress the file.');
  const form = new FormData();
  form.set('model', model);
  if (language) form.set('language', language);
  form.set('file', new Blob([audio]), basename(path));
  const encoded = new Response(form);
  const headers = { 'content-type': encoded.headers.get('content-type') ?? '' };
  const url = urlUnder(baseUrl, '/audio/transcriptions');
  const answer = await post({ url, headers, body: Buffer.from(await encoded.arrayBuffer()), env, signal }, apiKey);
  const text = (parseJson(answer.toString()) as { text?: unknown } | undefined)?.text;
  if (typeof text !== 'string') throw failure(`${url.host} sent no transcript. Check providers.openai.base_url.`);
  return text;
}

/** The server has a key of its own: OpenAI's never goes to it. */
export async function speakAtServer(
  { text, out, voice }: SpeakingJob,
  { settings, env }: Place,
  signal: AbortSignal,
): Promise<void> {
  const { base_url: address = '', api_key: key, model } = settings.audio.tts;
  const body = JSON.stringify({ model, voice, input: text, response_format: 'wav' });
  const url = urlUnder(address.replace(/\/+$/, ''), '/audio/speech');
  await fs.writeFile(out, await post({ url, headers: {}, body, env, signal }, key));
}
