// Ollama's own API. Its /v1 cannot set the window, and silently drops what does not fit.
import { authHeaders } from '../auth-headers.ts';
import { serverUrl } from '../base-url.ts';
import { type DraftPart, usageOf } from './draft.ts';
import type { WireFormat } from './format.ts';
import { bodyWithHistory, type Content, type Encoder, mediaAfterResults, textOfParts } from './history.ts';
import { declareTools } from './tool-schema.ts';

interface Item {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  thinking?: string;
  images?: string[];
  tool_calls?: { id?: string; function: { name: string; arguments: object } }[];
  tool_name?: string;
  tool_call_id?: string;
}

type Thinking = Pick<Item, 'thinking'>;

interface Chunk {
  message?: Item;
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

const user = (contents: Content[]): Item[] =>
  contents.map(({ text, media }) => ({
    role: 'user',
    content: text,
    images: media.length > 0 ? media.map(({ base64 }) => base64) : undefined,
  }));

const encoder: Encoder<Item, Thinking> = {
  user,
  results: (results) => [
    ...results.map(
      ({ callId, name, text }): Item => ({ role: 'tool', content: text, tool_name: name, tool_call_id: callId }),
    ),
    ...user(mediaAfterResults(results)),
  ],
  assistant: (parts) => [
    {
      role: 'assistant',
      content: textOfParts(parts),
      thinking: parts.findLast((part) => part.kind === 'reasoning')?.own.thinking,
      tool_calls: parts
        .filter((part) => part.kind === 'call')
        .map(({ callId, name, args }) => ({ id: callId, function: { name, arguments: args } })),
    },
  ],
};

export const ollama: WireFormat<Chunk> = {
  jsonLines: true,
  reader(draft) {
    const thought = draft.add<DraftPart & { own?: Thinking }>({ kind: 'reasoning' });
    return ({ message, done, done_reason, prompt_eval_count, eval_count }) => {
      if (message?.thinking) thought.own = { thinking: (thought.own?.thinking ?? '') + message.thinking };
      draft.showReasoning(message?.thinking);
      draft.addText(message?.content);
      for (const { id = '', function: call } of message?.tool_calls ?? []) {
        draft.add({ kind: 'call', id, name: call.name, json: draft.counted(JSON.stringify(call.arguments ?? {})) });
      }
      if (!done) return;
      draft.usage = usageOf(prompt_eval_count, eval_count);
      draft.close(done_reason === 'length' ? 'length' : 'end');
    };
  },

  request(target, { system, tools, messages }) {
    const fields = {
      model: target.model,
      stream: true,
      truncate: false,
      shift: false,
      options: { num_ctx: target.window, num_predict: target.maxTokens },
      // Other models take only true or false, and think by default.
      think: target.model.includes('gpt-oss') ? target.effort : undefined,
      tools: declareTools(tools, (tool) => ({ type: 'function', function: tool })),
    };
    const opening: Item[] = system.trim() ? [{ role: 'system', content: system }] : [];
    return {
      url: serverUrl(target.baseUrl, '/api/chat'),
      headers: authHeaders(target),
      body: bodyWithHistory(fields, { name: 'messages', opening }, messages, target, encoder),
    };
  },
};
