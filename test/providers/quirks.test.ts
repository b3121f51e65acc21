import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Message } from '../../lib/core/providers/provider.ts';
import { vendors } from '../../lib/core/providers/vendors.ts';
import { answered, connect, FORMATS, hello, image, send, sse } from './support.ts';

const ok = () => ({ text: 'ok' });
const call = { name: 'read_file', args: { path: 'a' } };
const delta = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });
const piece = (index: number | undefined, id?: string, name?: string, args?: unknown) =>
  delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] });

for (const { id, defaultModel } of vendors) {
  test(`${id} runs a tool turn on its default model`, async (t) => {
    const { endpoint, requests } = await connect(t, { vendor: id, model: defaultModel ?? 'mock' }, [
      { reasoning: 'Look.', calls: [call] },
      ok,
    ]);
    assert.equal((await send(endpoint, [...hello, ...answered(await send(endpoint))])).text, 'ok');
    assert.equal(requests[1]!.messages[1]!.reasoning, 'Look.');
  });
}

const binding = { block_binding: { prefix_mismatch_behavior: 'drop_block' } };
for (const [vendor, model, effort, fields] of [
  [
    'anthropic',
    'claude-sonnet-5-6',
    'xhigh',
    { thinking: { type: 'adaptive', display: 'summarized', ...binding }, output_config: { effort: 'xhigh' } },
  ],
  ['anthropic', 'claude-opus-4-6', 'xhigh', { output_config: { effort: 'max' } }],
  [
    'anthropic',
    'claude-haiku-4-5',
    'max',
    { thinking: { type: 'enabled', budget_tokens: 12288, ...binding }, output_config: undefined },
  ],
  ['anthropic', 'claude-opus-9', undefined, { thinking: { type: 'adaptive', display: 'summarized', ...binding } }],
  ['minimax', 'minimax-m4', 'low', { thinking: { type: 'adaptive', display: 'summarized' } }],
  [
    'openai',
    'gpt-6.2-sol',
    'max',
    { reasoning: { effort: 'max', summary: 'auto' }, store: false, prompt_cache_key: 'session-1' },
  ],
  ['openai', 'gpt-4.1', 'high', { reasoning: undefined, include: undefined }],
  ['xai', 'grok-4.7', 'max', { reasoning: { effort: 'xhigh', summary: 'auto' } }],
  [
    'gemini',
    'gemini-4-carbon',
    'max',
    { generationConfig: { maxOutputTokens: 16384, thinkingConfig: { includeThoughts: true, thinkingLevel: 'HIGH' } } },
  ],
  [
    'gemini',
    'gemini-2.5-pro',
    'low',
    { generationConfig: { maxOutputTokens: 16384, thinkingConfig: { includeThoughts: true, thinkingBudget: 2048 } } },
  ],
  [
    'glm',
    'glm-5.4',
    'medium',
    { thinking: { type: 'enabled', clear_thinking: false }, tool_stream: true, reasoning_effort: 'high' },
  ],
  ['kimi', 'kimi-k2.6', 'high', { reasoning_effort: undefined, max_tokens: 16384 }],
  ['qwen', 'qwen3.8-max', undefined, { enable_thinking: true, preserve_thinking: true, reasoning_effort: undefined }],
  [
    'openrouter',
    'anthropic/claude-sonnet-5.6',
    'low',
    { reasoning: { effort: 'low' }, cache_control: { type: 'ephemeral' } },
  ],
  ['local', 'mock', 'max', { reasoning_effort: 'high' }],
] as const) {
  test(`${vendor}:${model} gets its own fields for effort ${effort ?? 'unset'}`, async (t) => {
    const { endpoint, requests } = await connect(t, { vendor, model }, ok);
    await send(endpoint, hello, { effort });
    for (const [name, value] of Object.entries(fields)) assert.deepEqual(requests[0]!.body[name], value, name);
  });
}

test("Anthropic's cache is marked at the system prompt and at the ends of the last two requests", async (t) => {
  const usage = { inputTokens: 100, outputTokens: 5, cacheReadTokens: 60, cacheWriteTokens: 30 };
  const { endpoint, requests } = await connect(t, FORMATS[0]!, () => ({ calls: [call], usage }));
  const history = [...hello];
  for (let round = 0; round < 3; round++) history.push(...answered(await send(endpoint, history)));
  assert.deepEqual((await send(endpoint, history)).usage, usage);
  const { body, headers } = requests.at(-1)!;
  assert.ok(body.system[0].cache_control);
  assert.deepEqual(
    body.messages.flatMap(({ content }: any, index: number) => (content.at(-1).cache_control ? index : [])),
    [4, 6],
  );
  assert.match(String(headers['anthropic-beta']), /thinking-binding/);
});

test('a whole Anthropic message is read, and its blocks go back in their order', async (t) => {
  const content = [
    { type: 'redacted_thinking', data: 'one' },
    { type: 'text', text: 'First.' },
    { type: 'redacted_thinking', data: 'two' },
    { type: 'text', text: 'Second.' },
    { type: 'tool_use', id: 'toolu_1', name: 'read_file', input: { path: 'a' } },
  ];
  const { endpoint, requests } = await connect(t, FORMATS[0]!, [
    { body: JSON.stringify({ type: 'message', content, stop_reason: 'tool_use' }, null, 2) },
    ok,
  ]);
  await send(endpoint, [...hello, ...answered(await send(endpoint))]);
  assert.deepEqual(requests[1]!.body.messages[1].content, content);
});

for (const target of FORMATS.filter(({ format }) => format !== 'chat')) {
  test(`${target.format}: reasoning that the vendor no longer accepts is dropped, once and for all`, async (t) => {
    const { endpoint, server } = await connect(t, target, [
      { reasoning: 'Old.', calls: [call] },
      { status: 400, message: 'Invalid signature' },
      ok,
      ok,
    ]);
    const history = [...hello, ...answered(await send(endpoint))];
    await send(endpoint, history);
    await send(endpoint, history);
    assert.deepEqual(
      server.requests.slice(1).map(({ messages }) => messages[1]!.reasoning),
      ['Old.', undefined, undefined],
    );
  });
}

test('DeepSeek gets reasoning_content even on messages of other models; Kimi keeps its own ids', async (t) => {
  const history: Message[] = [
    ...hello,
    ...answered({ text: '', calls: [{ callId: 'functions.read_file:0', ...call }], stop: 'end' }),
  ];
  const [deepseek, kimi] = [await connect(t, { vendor: 'deepseek' }, ok), await connect(t, { vendor: 'kimi' }, ok)];
  await send(deepseek.endpoint, history);
  await send(kimi.endpoint, history);
  assert.equal(deepseek.requests[0]!.body.messages[2].reasoning_content, '');
  assert.equal(kimi.requests[0]!.messages[2]!.callId, 'functions.read_file:0');
});

test("OpenRouter's reasoning details are merged and handed back", async (t) => {
  const detail = (fields: object) =>
    delta({ reasoning: (fields as any).text, reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
  const body = `: OPENROUTER PROCESSING\n\n${sse(detail({ text: 'a' }), detail({ text: 'b' }), detail({ signature: 's' }), delta({ content: 'hi' }, 'stop'))}`;
  const { endpoint, requests } = await connect(t, { vendor: 'openrouter' }, [{ body }, ok]);
  await send(endpoint, [...hello, ...answered(await send(endpoint)), ...hello]);
  assert.deepEqual(requests[1]!.body.messages[2], {
    role: 'assistant',
    content: 'hi',
    reasoning_details: [{ type: 'reasoning.text', index: 0, text: 'ab', signature: 's' }],
  });
});

for (const [what, events] of Object.entries({
  'interleaved by index': [
    piece(0, 'a', 'f', '{"n"'),
    piece(1, 'b', 'f', '{"n":'),
    piece(0, '', '', ':1}'),
    piece(1, undefined, undefined, '2}'),
  ],
  'all at index 0': [piece(0, 'a', 'f', '{"n":1}'), piece(0, 'b', 'f', '{"n":'), piece(0, undefined, undefined, '2}')],
  'without ids or indexes': [piece(undefined, undefined, 'f', '{"n":1}'), piece(undefined, undefined, 'f', '{"n":2}')],
  'with late and repeated names': [
    piece(0, 'a', '', '{"n":'),
    piece(0, 'a', 'f', '1}'),
    piece(1, 'b', 'f', '{"n"'),
    piece(1, 'b', 'f', ':2}'),
  ],
  'with a new id on each piece': [
    piece(0, 'a', 'f', '{"n":'),
    piece(0, 'x', undefined, '1}'),
    piece(1, 'b', 'f', '{"n":2}'),
  ],
  'with arguments as an object, or encoded twice': [piece(0, 'a', 'f', { n: 1 }), piece(1, 'b', 'f', '"{\\"n\\":2}"')],
})) {
  test(`joins calls that arrive ${what}`, async (t) => {
    const { endpoint } = await connect(t, { vendor: 'local' }, [{ body: sse(...events, delta({}, 'stop')).trimEnd() }]);
    assert.deepEqual(
      (await send(endpoint)).calls.map(({ name, args }) => [name, args]),
      [
        ['f', { n: 1 }],
        ['f', { n: 2 }],
      ],
    );
  });
}

test('arguments that are not a JSON object are marked, and half an emoji is mended', async (t) => {
  const calls = ['{"path":', '[1]', '', '{"path":"\\ud83c"}'].map((args) => ({ name: 'read_file', args }));
  const { endpoint } = await connect(t, { vendor: 'local' }, [{ calls }]);
  const read = (await send(endpoint)).calls.map(({ args, malformed }) => [args, !!malformed]);
  assert.deepEqual(read, [
    [{}, true],
    [{}, true],
    [{}, false],
    [{ path: '\ufffd' }, false],
  ]);
});

test('reads a server that does not stream, and usage wherever it sits', async (t) => {
  const usage = { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 4 };
  const message = {
    content: 'hi',
    tool_calls: [1, 2].map((n) => ({ function: { name: 'f', arguments: `{"n":${n}}` } })),
  };
  const { endpoint } = await connect(t, { vendor: 'local' }, [
    { body: `\ufeff${JSON.stringify({ choices: [{ message, usage }] })}` },
  ]);
  const reply = await send(endpoint);
  assert.deepEqual(
    [reply.streamed.text, reply.calls.length, reply.usage],
    ['hi', 2, { inputTokens: 9, outputTokens: 2, cacheReadTokens: 4 }],
  );
});

test('an output limit that does not fit the window is left to the server', async (t) => {
  const message =
    "This model's maximum context length is 8192 tokens. However, you requested 17000 tokens (616 in the messages, 16384 in the completion).";
  const { endpoint, requests } = await connect(t, { vendor: 'local' }, [{ status: 400, message }, ok]);
  await send(endpoint);
  assert.deepEqual(
    requests.map(({ body }) => body.max_tokens),
    [16384, undefined],
  );
});

test('a PDF goes only to vendors that read it', async (t) => {
  const history: Message[] = [
    { role: 'user', text: 'see', media: [{ ...image, name: 'a.pdf', mime: 'application/pdf' }] },
  ];
  for (const target of FORMATS) {
    const { endpoint, requests } = await connect(t, target, ok);
    await send(endpoint, history);
    const expected =
      target.vendor === 'deepseek'
        ? { text: 'see\n[file attached: a.pdf (application/pdf)]' }
        : { text: 'see', media: ['application/pdf'] };
    assert.deepEqual(requests[0]!.messages, [{ role: 'user', ...expected }]);
  }
});

test('tool schemas are brought into the form that every vendor accepts', async (t) => {
  const branch = (kind: string, properties: object) => ({
    type: 'object',
    properties: { kind: { const: kind }, ...properties },
    required: ['kind'],
  });
  const parameters = {
    $schema: 'x',
    anyOf: [
      branch('a', { const: { type: 'array' } }),
      branch('b', { id: { type: 'string', anyOf: [{ pattern: 'x' }] } }),
    ],
  };
  const { endpoint, requests } = await connect(t, FORMATS[0]!, ok);
  await send(endpoint, hello, { tools: [{ name: 'odd', description: 'Odd.', parameters }] });
  assert.deepEqual(requests[0]!.body.tools[0].input_schema, {
    type: 'object',
    properties: {
      kind: { anyOf: [{ enum: ['a'] }, { enum: ['b'] }] },
      const: { type: 'array', items: {} },
      id: { anyOf: [{ type: 'string' }] },
    },
  });
});

for (const message of [
  "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  'Range of max_tokens should be [1, 8192]',
]) {
  test(`an output limit is left to a gateway that says: ${message}`, async (t) => {
    const { endpoint } = await connect(t, { vendor: 'local' }, ({ body }) =>
      body.max_tokens ? { status: 400, message } : ok(),
    );
    assert.equal((await send(endpoint)).text, 'ok');
  });
}
