import type * as Api from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { authHeaders } from '../auth-headers.ts';
import { urlUnder } from '../base-url.ts';
import type { Media, ModelRequest, Reply } from '../provider.ts';
import { type CallPart, type Draft, usageOf } from './draft.ts';
import { type Target, thinkingBudget, type WireFormat } from './format.ts';
import { bodyWithHistory, type Content, type Encoder, type Result } from './history.ts';
import { declareTools } from './tool-schema.ts';

type Thought = Api.BetaThinkingBlockParam | Api.BetaRedactedThinkingBlockParam;
type UserBlock = Api.BetaTextBlockParam | Api.BetaImageBlockParam | Api.BetaRequestDocumentBlock;
type Event = Api.BetaRawMessageStreamEvent | Api.BetaMessage;

const CACHE = { type: 'ephemeral' } as const;
const MIN_THINKING_BUDGET = 1024;
const STOPS: Record<string, Reply['stop']> = {
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
  pause_turn: 'pause',
};

function mediaBlock({ name, mime, base64: data }: Media): UserBlock {
  if (mime === 'application/pdf')
    return { type: 'document', title: name, source: { type: 'base64', media_type: mime, data } };
  return {
    type: 'image',
    source: { type: 'base64', media_type: mime as Api.BetaBase64ImageSource['media_type'], data },
  };
}

const blocksOf = ({ text, media }: Content): UserBlock[] => [...media.map(mediaBlock), { type: 'text', text }];

function resultBlock(result: Result): Api.BetaToolResultBlockParam {
  const block = { type: 'tool_result', tool_use_id: result.callId } as const;
  // An error result may hold only text.
  if (result.media.length > 0) return { ...block, content: blocksOf(result) };
  return { ...block, content: result.text, is_error: result.ok ? undefined : true };
}

function userMessage(content: (UserBlock | Api.BetaToolResultBlockParam)[], fresh: boolean): Api.BetaMessageParam[] {
  const last = content.at(-1);
  if (fresh && last) last.cache_control = CACHE;
  return [{ role: 'user', content }];
}

const encoder: Encoder<Api.BetaMessageParam, Thought> = {
  user: (contents, fresh) => userMessage(contents.flatMap(blocksOf), fresh),
  results: (results, fresh) => userMessage(results.map(resultBlock), fresh),
  assistant(parts) {
    const content = parts.map((part): Api.BetaContentBlockParam => {
      if (part.kind === 'reasoning') return part.own;
      return part.kind === 'text'
        ? { type: 'text', text: part.text }
        : { type: 'tool_use', id: part.callId, name: part.name, input: part.args };
    });
    return content.length > 0 ? [{ role: 'assistant', content }] : [];
  },
};

function thinkingOf(target: Target, request: ModelRequest, maxTokens: number): Api.BetaThinkingConfigParam | undefined {
  // Signatures bind everything before them; this makes an edited history lose its thinking instead of failing.
  const block_binding =
    target.provider === 'anthropic' ? ({ prefix_mismatch_behavior: 'drop_block' } as const) : undefined;
  if (target.reasoning === 'effort') return { type: 'adaptive', display: 'summarized', block_binding };
  const budget_tokens = thinkingBudget(request, maxTokens);
  return target.reasoning && budget_tokens >= MIN_THINKING_BUDGET
    ? { type: 'enabled', budget_tokens, block_binding }
    : undefined;
}

function reader(draft: Draft): (event: Event) => void {
  const calls = new Map<number, CallPart>();
  const thoughts = new Map<number, Api.BetaThinkingBlockParam>();
  const counts = { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };

  function count(usage: Api.BetaUsage | Api.BetaMessageDeltaUsage | undefined): void {
    for (const key of Object.keys(counts) as (keyof typeof counts)[]) counts[key] = usage?.[key] || counts[key];
    const { input_tokens, output_tokens, cache_read_input_tokens: read, cache_creation_input_tokens: written } = counts;
    draft.usage = usageOf(input_tokens + read + written, output_tokens, read, written);
  }

  function start(block: Api.BetaContentBlock, index: number): void {
    if (block.type === 'text') {
      draft.add({ kind: 'text', text: '' });
      draft.addText(block.text);
    } else if (block.type === 'tool_use') {
      const json = Object.keys(block.input ?? {}).length > 0 ? JSON.stringify(block.input) : '';
      calls.set(index, draft.add({ kind: 'call', id: block.id ?? '', name: block.name ?? '', json }));
    } else if (block.type === 'redacted_thinking') {
      draft.add({ kind: 'reasoning', own: block });
    } else if (block.type === 'thinking') {
      const own = { type: block.type, thinking: block.thinking ?? '', signature: block.signature ?? '' };
      draft.add({ kind: 'reasoning', own });
      thoughts.set(index, own);
      draft.showReasoning(block.thinking);
    }
  }

  function extend({ index, delta }: Api.BetaRawContentBlockDeltaEvent): void {
    const call = calls.get(index);
    const thought = thoughts.get(index);
    if (delta.type === 'text_delta') draft.addText(delta.text);
    else if (delta.type === 'input_json_delta' && call) call.json += draft.counted(delta.partial_json);
    else if (delta.type === 'signature_delta' && thought) thought.signature += draft.counted(delta.signature);
    else if (delta.type === 'thinking_delta' && thought) {
      thought.thinking += delta.thinking;
      draft.showReasoning(delta.thinking);
    }
  }

  function stop(reason: string | null): void {
    if (reason === 'schema_enforcement_failed')
      throw draft.failure('transient', 'could not make a valid tool call. Try again.');
    if (reason) draft.stop = STOPS[reason] ?? 'end';
  }

  return (event) => {
    switch (event.type) {
      case 'content_block_delta':
        return extend(event);
      case 'content_block_start':
        return start(event.content_block, event.index);
      case 'message_start':
        return count(event.message.usage);
      case 'message_delta':
        count(event.usage);
        return stop(event.delta.stop_reason);
      case 'message_stop':
        return draft.close('end');
      case 'message':
        event.content.forEach(start);
        count(event.usage);
        return stop(event.stop_reason);
    }
  };
}

export const anthropic: WireFormat<Event> = {
  reader,
  request(target, request) {
    const max_tokens = target.maxTokens ?? request.maxTokens;
    const thinking = thinkingOf(target, request, max_tokens);
    const fields: Omit<Api.MessageCreateParamsStreaming, 'messages'> = {
      model: target.model,
      max_tokens,
      stream: true,
      system: request.system.trim() ? [{ type: 'text', text: request.system, cache_control: CACHE }] : undefined,
      tools: declareTools(request.tools, ({ name, description, parameters }) => ({
        name,
        description,
        input_schema: parameters,
      })),
      thinking,
      output_config: target.effort && { effort: target.effort },
    };
    const beta = thinking && target.provider === 'anthropic' ? 'thinking-binding-controls-2026-08-01' : undefined;
    return {
      url: urlUnder(target.baseUrl, '/v1/messages'),
      headers: { ...authHeaders(target), 'anthropic-beta': beta },
      body: bodyWithHistory(fields, { name: 'messages' }, request.messages, target, encoder),
    };
  },
};
