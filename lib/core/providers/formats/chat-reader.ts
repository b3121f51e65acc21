// Reads Chat Completions as the many compatible servers really send it.
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import type { CompletionUsage } from 'openai/resources/completions';
import { parseJson } from '../json.ts';
import type { Reply } from '../provider.ts';
import { type CallPart, type Draft, type DraftPart, usageOf } from './draft.ts';

/** OpenRouter's pieces of reasoning, which carry the upstream vendor's signatures. */
interface Detail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string | null;
}

/** Goes back under the name it came with. */
export interface Reasoning {
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: Detail[];
}

type CallDelta = Partial<ChatCompletionChunk.Choice.Delta.ToolCall>;
type Delta = Reasoning & Pick<ChatCompletionChunk.Choice.Delta, 'content' | 'refusal'> & { tool_calls?: CallDelta[] };
type Counts = CompletionUsage & { prompt_cache_hit_tokens?: number; cached_tokens?: number };

export interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; usage?: Counts }[];
  usage?: Counts | null;
}

const STOPS: Record<string, Reply['stop']> = {
  length: 'length',
  model_context_window_exceeded: 'length',
  content_filter: 'refusal',
  sensitive: 'refusal',
};
const BROKEN_OFF = ['error', 'abort', 'network_error', 'insufficient_system_resource'];

function mergeDetail(details: Detail[], detail: Detail): void {
  const last = details.at(-1);
  if (!last || last.type !== detail.type || last.index !== detail.index || detail.type === 'reasoning.encrypted') {
    details.push(detail);
    return;
  }
  if (detail.text) last.text = (last.text ?? '') + detail.text;
  if (detail.summary) last.summary = (last.summary ?? '') + detail.summary;
  if (detail.signature) last.signature = detail.signature;
}

export function chatReader(draft: Draft): (chunk: Chunk) => void {
  // First, whenever it arrives, because it belongs to the message as a whole.
  const thought = draft.add<DraftPart & { own?: Reasoning }>({ kind: 'reasoning' });
  const open = new Map<number | undefined, CallPart>();

  function think(delta: Delta): void {
    const name = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    draft.showReasoning(delta[name]);
    if (delta.reasoning_details?.length) {
      const details = thought.own?.reasoning_details ?? [];
      draft.counted(JSON.stringify(delta.reasoning_details));
      for (const detail of delta.reasoning_details) mergeDetail(details, detail);
      thought.own = { reasoning_details: details };
    } else if (delta[name] && !thought.own?.reasoning_details) {
      thought.own ??= {};
      thought.own[name] = (thought.own[name] ?? '') + delta[name];
    }
  }

  function extendCall({ index, id, function: piece }: CallDelta): void {
    let call = open.get(index);
    // Some servers send every call under one index. Others make up a new id for each piece, but then give no name.
    const isAnother =
      call?.name && piece?.name && (id ? call.id && id !== call.id : isWhole(call.json) && piece.arguments);
    if (!call || isAnother) {
      call = draft.add<CallPart>({ kind: 'call', id: '', name: '', json: '' });
      open.set(index, call);
    }
    call.id ||= id ?? '';
    call.name ||= piece?.name ?? '';
    const json = piece?.arguments ?? '';
    call.json += draft.counted(typeof json === 'string' ? json : JSON.stringify(json));
  }

  return ({ choices, usage }) => {
    const choice = choices?.[0];
    const delta = choice?.delta ?? choice?.message;
    if (delta) {
      think(delta);
      draft.addText(delta.content || delta.refusal);
      for (const [index, piece] of (delta.tool_calls ?? []).entries())
        extendCall(choice?.delta ? piece : { ...piece, index });
    }
    const counts = usage ?? choice?.usage;
    if (counts) {
      const details = counts.prompt_tokens_details;
      const cached = details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? counts.cached_tokens;
      draft.usage = usageOf(counts.prompt_tokens, counts.completion_tokens, cached, details?.cache_write_tokens);
    }
    const reason = choice?.finish_reason || (choice?.message && !choice.delta && 'stop');
    if (!reason) return;
    if (BROKEN_OFF.includes(reason)) throw draft.failure('transient', `broke off its reply (${reason}). Try again.`);
    if (draft.stop !== 'length') draft.stop = STOPS[reason] ?? 'end';
  };
}

const isWhole = (json: string): boolean => json.endsWith('}') && parseJson(json) !== undefined;
