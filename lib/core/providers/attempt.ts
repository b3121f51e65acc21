import { unlessAborted } from '../abort.ts';
import { modelFacts, nearestEffort } from './facts.ts';
import { networkFailure } from './failures.ts';
import type { Target, WireFormat } from './formats/format.ts';
import { dropReasoning } from './formats/history.ts';
import { forgetLocalServer, localModel, ollamaModel } from './local-server.ts';
import type { Effort, Endpoint, ModelRequest, ProviderError, Reply, StreamListener } from './provider.ts';
import { receiveReply } from './reply-receiver.ts';
import { exchange } from './transport/exchange.ts';
import { type FormatName, vendorNamed } from './vendors.ts';

const FORMATS: Record<FormatName | 'ollama', () => Promise<WireFormat>> = {
  anthropic: async () => (await import('./formats/anthropic.ts')).anthropic,
  chat: async () => (await import('./formats/chat.ts')).chat,
  responses: async () => (await import('./formats/responses.ts')).responses,
  gemini: async () => (await import('./formats/gemini.ts')).gemini,
  ollama: async () => (await import('./formats/ollama.ts')).ollama,
};

const COMMON_EFFORTS: Effort[] = ['low', 'medium', 'high'];
/** A model newer than the table, from a family whose every recent member thinks. */
const THINKING_FAMILY =
  /^(claude-[a-z]+-([5-9]|\d\d)\b|gpt-([5-9]|\d\d)\b|o\d|gemini-([3-9]|\d\d)\b|grok-([5-9]|\d\d)\b)/;
const REFUSED_REASONING = /signature|encrypted.content|bound to a different conversation|required following item/i;
/** vLLM counts the output limit against the window; a gateway's model may have a lower one, or another name for it. */
const BLAMES_OUTPUT_LIMIT = /max_(completion_)?tokens|in the (completion|output)|output tokens/i;

function targetFor(endpoint: Endpoint, { effort, maxTokens }: ModelRequest): Target {
  const facts = modelFacts(endpoint.provider, endpoint.model);
  return {
    ...endpoint,
    vendor: vendorNamed(endpoint.provider),
    vision: facts?.vision ?? false,
    reasoning: facts || !THINKING_FAMILY.test(endpoint.model) ? facts?.reasoning : 'effort',
    effort: nearestEffort(effort, facts ? (facts.efforts ?? []) : COMMON_EFFORTS),
    maxTokens: Math.min(maxTokens, facts?.maxOutput ?? maxTokens),
  };
}

async function send(
  format: WireFormat,
  target: Target,
  request: ModelRequest,
  listener: StreamListener,
): Promise<Reply> {
  const receiver = receiveReply(format, target, listener);
  const { env, stallTimeoutMs } = target;
  await exchange({ ...format.request(target, request), env, stallTimeoutMs, signal: listener.signal }, receiver).catch(
    (error) => {
      listener.signal.throwIfAborted();
      throw networkFailure(target, error);
    },
  );
  return receiver.finish();
}

export async function attempt(endpoint: Endpoint, request: ModelRequest, listener: StreamListener): Promise<Reply> {
  listener.signal.throwIfAborted();
  const target = targetFor(endpoint, request);
  const { selfHosted } = target.vendor;
  const ollama = selfHosted && (await unlessAborted(ollamaModel(endpoint), listener.signal));
  if (ollama) Object.assign(target, ollama);
  else if (selfHosted && request.messages.some((message) => message.role !== 'assistant' && message.media?.length)) {
    target.vision = (await unlessAborted(localModel(endpoint), listener.signal))?.vision ?? false;
  }
  const format = await FORMATS[ollama ? 'ollama' : target.vendor.format]();
  try {
    return await send(format, target, request, listener);
  } catch (error) {
    const { fault, message } = error as ProviderError;
    // Two refusals would repeat forever, and come before any output, so the request is mended and sent at once.
    if (fault === 'rejected' && REFUSED_REASONING.test(message) && dropReasoning(request.messages)) {
      return send(format, target, request, listener);
    }
    const refused = fault === 'overflow' || fault === 'rejected';
    if (refused && target.vendor.format === 'chat' && BLAMES_OUTPUT_LIMIT.test(message)) {
      return send(format, { ...target, maxTokens: undefined }, request, listener);
    }
    // The server may have been restarted with another model or window.
    if (fault) forgetLocalServer(endpoint);
    throw error;
  }
}
