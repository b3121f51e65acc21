import type * as Api from 'openai/resources/responses/responses';
import { authHeaders } from '../auth-headers.ts';
import { urlUnder } from '../base-url.ts';
import type { Media } from '../provider.ts';
import { onPlan } from '../vendors.ts';
import { type Draft, type TextPart, usageOf } from './draft.ts';
import type { Target, WireFormat } from './format.ts';
import { bodyWithHistory, type Content, dataUrl, type Encoder, type Part } from './history.ts';
import { declareTools } from './tool-schema.ts';

type Event = Api.ResponseStreamEvent | (Api.Response & { type?: undefined });
/** An output item without the text or arguments, which the message itself holds. */
type Own = Partial<Api.ResponseOutputItem>;

const MIN_OUTPUT_TOKENS = 16;
/** A ChatGPT plan takes functions only inside a namespace, and no output limit. */
const NAMESPACE = { type: 'namespace', name: 'snowpea', description: 'Tools on the computer of the user.' } as const;

function mediaPart(media: Media): Api.ResponseInputImage | Api.ResponseInputFile {
  if (media.mime === 'application/pdf') return { type: 'input_file', filename: media.name, file_data: dataUrl(media) };
  return { type: 'input_image', image_url: dataUrl(media), detail: 'auto' };
}

const contentOf = ({ text, media }: Content): string | Api.ResponseInputContent[] =>
  media.length > 0 ? [{ type: 'input_text', text }, ...media.map(mediaPart)] : text;

function itemOf(part: Part<Own>, target: Target): Api.ResponseInputItem {
  if (part.kind === 'reasoning') return part.own as Api.ResponseReasoningItem;
  if (part.kind === 'call') {
    const own = part.own as Partial<Api.ResponseFunctionToolCall> | undefined;
    return {
      ...own,
      type: 'function_call',
      call_id: part.callId,
      name: part.name,
      namespace: onPlan(target) ? NAMESPACE.name : undefined,
      arguments: JSON.stringify(part.args),
    };
  }
  if (!part.own) return { role: 'assistant', content: part.text };
  return {
    ...(part.own as Api.ResponseOutputMessage),
    content: [{ type: 'output_text', text: part.text, annotations: [] }],
  };
}

const encoder: Encoder<Api.ResponseInputItem, Own> = {
  user: (contents) => contents.map((content) => ({ role: 'user', content: contentOf(content) })),
  results: (results) =>
    results.map((result) => ({ type: 'function_call_output', call_id: result.callId, output: contentOf(result) })),
  assistant: (parts, target) => parts.map((part) => itemOf(part, target)),
};

function reader(draft: Draft): (event: Event) => void {
  let finishedItems = 0;
  let streamedText = false;

  function finishItem(item: Api.ResponseOutputItem): void {
    finishedItems++;
    if (item.type === 'reasoning') {
      // Nothing is stored at the vendor, so an item without its content could not be looked up.
      draft.add({ kind: 'reasoning', own: item.encrypted_content ? item : undefined });
    } else if (item.type === 'function_call') {
      const { call_id: id, name, arguments: json, ...own } = item;
      draft.add({ kind: 'call', id: id ?? '', name: name ?? '', json: draft.counted(json ?? ''), own });
    } else if (item.type === 'message') {
      const { content, ...own } = item;
      if (!streamedText) addText(content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''));
      (draft.parts.findLast((part) => part.kind === 'text') as TextPart).own = own;
      streamedText = false;
    }
  }

  function addText(delta: string): void {
    if (!streamedText) draft.add({ kind: 'text', text: '' });
    streamedText = true;
    draft.addText(delta);
  }

  function finish({ output, usage, incomplete_details, status }: Api.Response): void {
    for (const item of output?.slice(finishedItems) ?? []) finishItem(item);
    const details = usage?.input_tokens_details;
    draft.usage = usageOf(
      usage?.input_tokens,
      usage?.output_tokens,
      details?.cached_tokens,
      details?.cache_write_tokens,
    );
    // An item's id ties it to its reasoning; without that reasoning the vendor refuses the id.
    if (draft.parts.some((part) => part.kind === 'reasoning' && !part.own))
      for (const part of draft.parts) part.own = undefined;
    if (incomplete_details?.reason === 'content_filter') draft.close('refusal');
    else draft.close(status === 'incomplete' ? 'length' : 'end');
  }

  return (event) => {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return addText(event.delta);
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return draft.showReasoning(event.delta);
      case 'response.reasoning_summary_part.added':
        return draft.showReasoning(event.summary_index > 0 ? '\n\n' : '');
      case 'response.output_item.done':
        return finishItem(event.item);
      case 'response.completed':
        return finish(event.response);
      case 'response.incomplete':
        return finish({ ...event.response, status: 'incomplete' });
      case undefined:
        if (event.object === 'response') finish(event);
    }
  };
}

export const responses: WireFormat<Event> = {
  reader,
  request(target, { sessionId, system, tools, messages }) {
    const functions = declareTools(tools, (tool) => ({ type: 'function' as const, ...tool, strict: false }));
    const limit = onPlan(target) ? undefined : target.maxTokens;
    const fields: Omit<Api.ResponseCreateParamsStreaming, 'input'> = {
      model: target.model,
      stream: true,
      store: false,
      instructions: system,
      prompt_cache_key: sessionId.slice(0, 64),
      max_output_tokens: limit && Math.max(limit, MIN_OUTPUT_TOKENS),
      tools: functions && onPlan(target) ? [{ ...NAMESPACE, tools: functions }] : functions,
      ...(target.reasoning && {
        reasoning: { effort: target.effort, summary: 'auto' },
        include: ['reasoning.encrypted_content'],
      }),
    };
    return {
      url: urlUnder(target.baseUrl, '/responses'),
      headers: authHeaders(target),
      body: bodyWithHistory(fields, { name: 'input' }, messages, target, encoder),
    };
  },
};
