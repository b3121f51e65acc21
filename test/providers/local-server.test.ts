import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import { localModel } from '../../lib/core/providers/local-server.ts';
import { contextWindow } from '../../lib/core/providers/models.ts';
import { globalSettings } from '../../lib/core/settings/schema.ts';
import { answered, endpointAt, hello, image, send, serve, sse } from './support.ts';

const noSettings = globalSettings.parse({});

/** Answers each path with its JSON, text or status; any other with 404. */
async function localServer(t: TestContext, routes: Record<string, object | string | number>, saved = {}) {
  const seen: { path: string; body: any }[] = [];
  const { url } = await serve(t, async (request, response) => {
    const path = request.url!.split('?')[0]!;
    seen.push({ path, body: request.method === 'POST' ? await json(request) : undefined });
    const answer = routes[path] ?? 404;
    if (typeof answer === 'number') response.writeHead(answer).end();
    else response.end(typeof answer === 'object' ? JSON.stringify(answer) : answer);
  });
  const endpoint = endpointAt('local', 'm', { base_url: url, ...saved });
  // A busy machine may answer after `contextWindow` has stopped waiting.
  const window = () => localModel(endpoint).then(() => contextWindow(endpoint, noSettings));
  return { seen, endpoint, window };
}

const ollama = (show = {}, loaded: object[] = []) => ({
  '/api/version': { version: '0.24.0' },
  '/api/show': {
    model_info: { 'general.architecture': 'x', 'x.context_length': 131072 },
    capabilities: ['vision'],
    ...show,
  },
  '/api/ps': { models: loaded },
});
const llamaCpp = {
  '/v1/models': { data: [{ id: 'file.gguf', owned_by: 'llamacpp', meta: { n_ctx_train: 131072 } }] },
  '/props': { default_generation_settings: { n_ctx: 8192 }, modalities: { vision: true } },
};
const lmStudio = {
  key: 'm',
  max_context_length: 131072,
  loaded_instances: [{ id: 'm', config: { context_length: 4096 } }],
};

for (const [what, routes, expected] of [
  ['llama.cpp', llamaCpp, 8192],
  [
    'vLLM',
    {
      '/v1/models': {
        data: [
          { id: 'other', max_model_len: 1 },
          { id: 'm', max_model_len: 16000 },
        ],
      },
    },
    16000,
  ],
  ['LM Studio', { '/v1/models': { data: [{ id: 'm' }] }, '/api/v1/models': { models: [lmStudio] } }, 4096],
  ['Ollama, raised from its default', ollama({}, [{ name: 'm:latest', context_length: 4096 }]), 32768],
  ['Ollama, with more already loaded', ollama({}, [{ name: 'm:latest', context_length: 65536 }]), 65536],
  ['Ollama, with num_ctx in the model', ollama({ parameters: 'stop "x"\nnum_ctx     12000' }), 12000],
  [
    'Ollama, with a small model',
    ollama({ model_info: { 'general.architecture': 'x', 'x.context_length': 2048 } }),
    2048,
  ],
  ['a server that does not say', { '/v1/models': { data: 'odd' }, '/api/version': '<html>' }, null],
] as const) {
  test(`finds the window of ${what}, and asks once`, async (t) => {
    const { window, seen } = await localServer(t, routes);
    assert.equal(await window(), expected);
    const questions = seen.length;
    assert.equal(await window(), expected);
    assert.equal(seen.length, questions);
  });
}

test('a silent server has an unknown window; the settings and the table need no server', async (t) => {
  const { url: base_url } = await serve(t, () => {});
  const endpoint = endpointAt('local', 'm', { base_url });
  assert.equal(await contextWindow(endpoint, noSettings), null);
  assert.equal(
    await contextWindow(endpoint, globalSettings.parse({ providers: { local: { context_window: 5000 } } })),
    5000,
  );
  assert.equal(
    await contextWindow(endpointAt('openai', 'gpt-6.2-sol', { base_url, api_key: 'k' }), noSettings),
    922_000,
  );
});

test('Ollama is asked through its own API, for a set window and without truncation', async (t) => {
  const lines = [
    { message: { content: '', thinking: 'Hm.' } },
    {
      message: {
        content: 'On it.',
        tool_calls: [{ id: 'c1', function: { name: 'read_file', arguments: { path: 'a' } } }],
      },
    },
    { done: true, done_reason: 'stop', prompt_eval_count: 30, eval_count: 4 },
  ];
  const routes = { ...ollama(), '/api/chat': lines.map((line) => `${JSON.stringify(line)}\n`).join('') };
  const { endpoint, seen } = await localServer(t, routes, { context_window: 50_000 });
  const reply = await send(endpoint);
  assert.deepEqual(reply.usage, { inputTokens: 30, outputTokens: 4 });
  await send(endpoint, [{ role: 'user', text: 'look', media: [image] }, ...answered(reply)]);
  const { truncate, shift, options, messages } = seen.at(-1)!.body;
  assert.deepEqual([truncate, shift, options.num_ctx], [false, false, 50_000]);
  assert.deepEqual(messages.slice(1), [
    { role: 'user', content: 'look', images: [image.base64] },
    { role: 'assistant', thinking: 'Hm.', ...lines[1]!.message },
    { role: 'tool', content: 'result of c1', tool_name: 'read_file', tool_call_id: 'c1' },
  ]);
});

test('a local model that can see gets the image, in one message with the prompts before it', async (t) => {
  const { endpoint, seen } = await localServer(t, { ...llamaCpp, '/v1/chat/completions': sse('[DONE]') });
  await send(endpoint, [...hello, { role: 'user', text: 'look', media: [image] }]);
  assert.deepEqual(
    seen.at(-1)!.body.messages[1].content.map((part: any) => part.type),
    ['text', 'text', 'image_url'],
  );
});

const done = '{"done":true}\n';

test('an Ollama too old to turn truncation off is sent nothing, until it is updated', async (t) => {
  const model_info = { 'tokenizer.ggml.model': 'gpt2' };
  for (const [old, next] of [
    ['0.9.6', '0.12.6'],
    ['0.12.5', '0.12.11'],
    ['0.11.10', '0.0.0'],
  ]) {
    const routes = { ...ollama({ model_info }), '/api/version': { version: old }, '/api/chat': done };
    const { endpoint, seen } = await localServer(t, routes);
    await assert.rejects(send(endpoint), /is an old Ollama.*Update it to 0\.12\.6 or later/);
    assert.ok(seen.every(({ path }) => !path.includes('chat')));
    routes['/api/version'].version = next;
    assert.equal((await send(endpoint)).stop, 'end');
  }
});

test('an Ollama that fails to describe its model is not taken for a server that may be asked through /v1', async (t) => {
  const routes: any = { ...ollama(), '/api/show': 500, '/api/chat': done, '/v1/chat/completions': sse('[DONE]') };
  const { endpoint, seen } = await localServer(t, routes);
  await assert.rejects(send(endpoint), { fault: 'transient' });
  Object.assign(routes, ollama());
  await send(endpoint);
  assert.deepEqual(
    seen.map(({ path }) => path).filter((path) => path.includes('chat')),
    ['/api/chat'],
  );
});

test("a conversation goes on in Ollama's own format once its missing model has been pulled", async (t) => {
  const routes: any = { ...ollama(), '/api/show': 404, '/api/chat': done };
  const { endpoint, seen } = await localServer(t, routes);
  const calls = [{ callId: 'c1', name: 'read_file', args: { path: 'a' } }];
  const history = [...hello, ...answered({ text: '', calls, stop: 'end' })];
  await assert.rejects(send(endpoint, history));
  Object.assign(routes, ollama({ capabilities: [] }));
  await send(endpoint, history);
  assert.deepEqual(seen.at(-1)!.body.messages[2].tool_calls[0].function.arguments, { path: 'a' });
});
