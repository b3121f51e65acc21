import type * as Api from 'openai/resources/chat/completions';
import { authHeaders } from '../auth-headers.ts';
import { urlUnder } from '../base-url.ts';
import type { Media } from '../provider.ts';
import { type Chunk, chatReader, type Reasoning } from './chat-reader.ts';
import type { WireFormat } from './format.ts';
import { bodyWithHistory, type Content, dataUrl, type Encoder, mediaAfterResults, textOfParts } from './history.ts';
import { declareTools } from './tool-schema.ts';

type Item = Api.ChatCompletionMessageParam;

function mediaPart(media: Media): Api.ChatCompletionContentPart {
  if (media.mime === 'application/pdf')
    return { type: 'file', file: { filename: media.name, file_data: dataUrl(media) } };
  return { type: 'image_url', image_url: { url: dataUrl(media) } };
}

function user(contents: Content[]): Item[] {
  const parts = contents.flatMap(({ text, media }): Api.ChatCompletionContentPart[] => [
    { type: 'text', text },
    ...media.map(mediaPart),
  ]);
  if (!parts[0]) return [];
  return [{ role: 'user', content: parts.length === 1 && parts[0].type === 'text' ? parts[0].text : parts }];
}

const encoder: Encoder<Item, Reasoning> = {
  user,
  results: (results) => [
    ...results.map(({ callId, text }): Item => ({ role: 'tool', tool_call_id: callId, content: text })),
    ...user(mediaAfterResults(results)),
  ],
  assistant(parts, { vendor }) {
    const calls = parts
      .filter((part) => part.kind === 'call')
      .map(
        ({ callId, name, args }): Api.ChatCompletionMessageToolCall => ({
          id: callId,
          type: 'function',
          function: { name, arguments: JSON.stringify(args) },
        }),
      );
    const message: Item & Reasoning = {
      role: 'assistant',
      content: textOfParts(parts),
      tool_calls: calls.length > 0 ? calls : undefined,
      reasoning_content: vendor.demandsReasoning && '',
    };
    return parts.length > 0 ? [{ ...message, ...parts.findLast((part) => part.kind === 'reasoning')?.own }] : [];
  },
};

export const chat: WireFormat<Chunk> = {
  reader: chatReader,
  request(target, { system, tools, messages }) {
    const { vendor, model, effort } = target;
    const fields: Omit<Api.ChatCompletionCreateParamsStreaming, 'messages'> = {
      model,
      stream: true,
      stream_options: { include_usage: true },
      max_tokens: target.maxTokens,
      tools: declareTools(tools, (tool) => ({ type: 'function', function: tool })),
      ...(vendor.extraFields?.({ model, effort, thinks: !!target.reasoning }) ?? { reasoning_effort: effort }),
    };
    const opening: Item[] = system.trim() ? [{ role: 'system', content: system }] : [];
    return {
      url: urlUnder(target.baseUrl, '/chat/completions'),
      headers: authHeaders(target),
      body: bodyWithHistory(fields, { name: 'messages', opening }, messages, target, encoder),
    };
  },
};
