import type * as Api from '@google/genai';
import { authHeaders } from '../auth-headers.ts';
import { urlUnder } from '../base-url.ts';
import type { ModelRequest } from '../provider.ts';
import { type Draft, type TextPart, usageOf } from './draft.ts';
import { type Target, thinkingBudget, type WireFormat } from './format.ts';
import { bodyWithHistory, type Content, type Encoder, mediaAfterResults, type Part, type Result } from './history.ts';
import { declareTools } from './tool-schema.ts';

/** The SDK flattens these into its own `config`; this is the shape on the wire. */
interface Fields {
  systemInstruction?: Api.Content;
  tools?: Api.Tool[];
  generationConfig: Api.GenerationConfig;
}

/** What Google documents for calls that no Gemini model signed. */
const UNSIGNED = 'skip_thought_signature_validator';
const CUT_SHORT = ['MAX_TOKENS', 'CONTINUATION'];
const WORTH_RETRYING = ['MALFORMED_FUNCTION_CALL', 'MALFORMED_RESPONSE'];

function user(contents: Content[]): Api.Content[] {
  const parts = contents.flatMap(({ text, media }): Api.Part[] => [
    { text },
    ...media.map(({ mime, base64 }) => ({ inlineData: { mimeType: mime, data: base64 } })),
  ]);
  return parts.length > 0 ? [{ role: 'user', parts }] : [];
}

const resultPart = ({ callId, name, ok, text }: Result): Api.Part => ({
  functionResponse: { id: callId, name, response: ok ? { output: text } : { error: text } },
});

function modelPart(part: Part<Api.Part>): Api.Part {
  if (part.kind === 'reasoning') return part.own;
  if (part.kind === 'text') return { text: part.text, ...part.own };
  return { functionCall: { id: part.callId, name: part.name, args: part.args }, ...part.own };
}

const encoder: Encoder<Api.Content, Api.Part> = {
  user,
  results: (results) => [{ role: 'user', parts: results.map(resultPart) }, ...user(mediaAfterResults(results))],
  assistant(history) {
    const parts = history.map(modelPart);
    const firstCall = parts.find((part) => part.functionCall);
    if (firstCall) firstCall.thoughtSignature ??= UNSIGNED;
    return parts.length > 0 ? [{ role: 'model', parts }] : [];
  },
};

function thinkingOf({ reasoning, effort, maxTokens }: Target, request: ModelRequest): Api.ThinkingConfig | undefined {
  if (reasoning === 'effort')
    return { includeThoughts: true, thinkingLevel: effort?.toUpperCase() as Api.ThinkingLevel | undefined };
  return (
    reasoning && {
      includeThoughts: true,
      thinkingBudget: request.effort && thinkingBudget(request, maxTokens ?? request.maxTokens),
    }
  );
}

function readPart(draft: Draft, { text, thought, thoughtSignature, functionCall: call }: Api.Part): void {
  const own = thoughtSignature ? { thoughtSignature: draft.counted(thoughtSignature) } : undefined;
  if (call) {
    draft.add({
      kind: 'call',
      id: call.id ?? '',
      name: call.name ?? '',
      json: draft.counted(JSON.stringify(call.args ?? {})),
      own,
    });
  } else if (thought) {
    draft.showReasoning(text);
    if (own) draft.add({ kind: 'reasoning', own: { text: text ?? '', thought, ...own } });
  } else {
    // A signed part goes back as it came, never joined to its neighbours.
    if (own || (text && draft.parts.at(-1)?.own)) draft.add<TextPart>({ kind: 'text', text: '', own });
    draft.addText(text);
  }
}

export const gemini: WireFormat<Api.GenerateContentResponse> = {
  reader:
    (draft) =>
    ({ candidates, usageMetadata: counts, promptFeedback }) => {
      const blocked = (reason: string): Error =>
        draft.failure(
          'rejected',
          `stopped the reply (${reason.replace(/\W/g, '')}). Reword the prompt, or try another model.`,
        );
      if (promptFeedback?.blockReason) throw blocked(promptFeedback.blockReason);
      const candidate = candidates?.[0];
      for (const part of candidate?.content?.parts ?? []) readPart(draft, part);
      if (counts?.promptTokenCount) {
        const output = (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0);
        draft.usage = usageOf(counts.promptTokenCount, output, counts.cachedContentTokenCount);
      }
      const reason: string | undefined = candidate?.finishReason;
      if (!reason) return;
      if (WORTH_RETRYING.includes(reason))
        throw draft.failure('transient', `could not form its reply (${reason}). Try again.`);
      if (reason !== 'STOP' && !CUT_SHORT.includes(reason)) throw blocked(reason);
      draft.stop = reason === 'STOP' ? 'end' : 'length';
    },

  request(target, request) {
    const functionDeclarations = declareTools(
      request.tools,
      ({ name, description, parameters }): Api.FunctionDeclaration => ({
        name,
        description,
        parametersJsonSchema: parameters,
      }),
    );
    const fields: Fields = {
      systemInstruction: request.system.trim() ? { parts: [{ text: request.system }] } : undefined,
      tools: functionDeclarations && [{ functionDeclarations }],
      generationConfig: { maxOutputTokens: target.maxTokens, thinkingConfig: thinkingOf(target, request) },
    };
    const model = encodeURIComponent(target.model.replace(/^models\//, ''));
    return {
      url: urlUnder(target.baseUrl, `/models/${model}:streamGenerateContent?alt=sse`),
      headers: authHeaders(target),
      body: bodyWithHistory(fields, { name: 'contents' }, request.messages, target, encoder),
    };
  },
};
