import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { TestContext } from 'node:test';
import { type ModelServerOptions, type Script, startModelServer } from '../../fixtures/model-server/index.ts';
import type { Endpoint, Message, ModelRequest, Reply } from '../../lib/core/providers/provider.ts';
import { endpointFor } from '../../lib/core/providers/selection.ts';
import { streamReply } from '../../lib/core/providers/stream.ts';
import { globalSettings } from '../../lib/core/settings/schema.ts';

/** One vendor for each wire format, with a model that thinks and sees. */
export const FORMATS = [
  { format: 'anthropic', vendor: 'anthropic', model: 'claude-sonnet-5-6' },
  { format: 'chat', vendor: 'deepseek', model: 'deepseek-flash' },
  { format: 'responses', vendor: 'openai', model: 'gpt-6.2-sol' },
  { format: 'gemini', vendor: 'gemini', model: 'gemini-4-hydrogen' },
];

export const readTool = {
  name: 'read_file',
  description: 'Reads a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
};
export const image = { name: 'shot.png', mime: 'image/png', base64: 'iVBORw0KGgo=' };
export const hello: Message[] = [{ role: 'user', text: 'hello' }];

/** Sends one request. The reply comes with what was streamed on the way. */
export async function send(
  endpoint: Endpoint,
  messages = hello,
  extra: Partial<ModelRequest> = {},
  signal = new AbortController().signal,
) {
  const streamed = { text: '', reasoning: '' };
  const request = {
    sessionId: 'session-1',
    system: 'Be brief.',
    tools: [readTool],
    messages,
    maxTokens: 16384,
    ...extra,
  };
  const reply = await streamReply(endpoint, request, {
    signal,
    onText: (text) => (streamed.text += text),
    onReasoning: (text) => (streamed.reasoning += text),
  });
  return { ...reply, streamed };
}

/** The reply and a result for each call, as they come back from a session's log. */
export function answered({ text, calls, replay }: Reply): Message[] {
  const results = calls.map(({ callId, name }) => ({
    role: 'tool',
    callId,
    name,
    ok: true,
    text: `result of ${callId}`,
  }));
  return JSON.parse(JSON.stringify([{ role: 'assistant', text, calls, replay }, ...results]));
}

export function endpointAt(provider: string, model: string, saved: object, env = {}) {
  return endpointFor({ provider, model }, globalSettings.parse({ providers: { [provider]: saved } }), env);
}

export async function connect(
  t: TestContext,
  { vendor, model = 'mock' }: { vendor: string; model?: string },
  script: Script,
  options?: ModelServerOptions,
) {
  const server = await startModelServer(t, script, options);
  const endpoint = endpointAt(vendor, model, server.settings(vendor).providers[vendor] as object);
  return { server, endpoint, requests: server.requests };
}

export const sse = (...events: (object | string)[]) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');

/** A bare HTTP server, for what the scripted model does not do. */
export async function serve(t: TestContext, handle: (request: IncomingMessage, response: ServerResponse) => void) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `http://127.0.0.1:${port}` };
}
