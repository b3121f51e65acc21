import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { heldText } from '../../fixtures/model-server/index.ts';
import { listModels } from '../../lib/core/providers/models.ts';
import type { Message } from '../../lib/core/providers/provider.ts';
import { until } from '../support/sandbox.ts';
import { answered, connect, FORMATS, hello, image, send } from './support.ts';

const calls = [
  { name: 'read_file', args: { path: '한글 "a".txt' } },
  { name: 'read_file', args: { path: 'b.txt' } },
];

for (const target of FORMATS) {
  describe(target.format, () => {
    test('streams text, and sends the system prompt and tools', async (t) => {
      const { endpoint, requests } = await connect(t, target, [{ text: '안녕 🌱 there', chunkSize: 2 }]);
      const reply = await send(endpoint);
      assert.deepEqual([reply.text, reply.streamed.text, reply.stop], ['안녕 🌱 there', '안녕 🌱 there', 'end']);
      const { format, model, system, toolNames, messages } = requests[0]!;
      assert.deepEqual([format, model, system], [target.format, target.model, 'Be brief.']);
      assert.deepEqual([toolNames, messages], [['read_file'], hello]);
    });

    test('pairs parallel calls with their results, and hands reasoning back', async (t) => {
      const script = [
        { reasoning: 'Two files.', text: 'Reading.', calls, chunkSize: 3 },
        { reasoning: 'Done now.', text: 'Done.' },
        { text: 'Bye.' },
      ];
      const { endpoint, requests } = await connect(t, target, script);
      const first = await send(endpoint);
      assert.deepEqual(first.streamed, { text: 'Reading.', reasoning: 'Two files.' });
      const history = [...hello, ...answered(first)];
      await send(endpoint, [...history, ...answered(await send(endpoint, history)), { role: 'user', text: 'thanks' }]);
      assert.deepEqual(requests[2]!.messages, [
        ...hello,
        {
          role: 'assistant',
          text: 'Reading.',
          reasoning: 'Two files.',
          calls: calls.map((call, index) => ({ id: `call_1_${index}`, ...call })),
        },
        { role: 'tool', callId: 'call_1_0', text: 'result of call_1_0' },
        { role: 'tool', callId: 'call_1_1', text: 'result of call_1_1' },
        { role: 'assistant', text: 'Done.', reasoning: 'Done now.' },
        { role: 'user', text: 'thanks' },
      ]);
    });

    test('a request repeats the one before it, then adds to it', async (t) => {
      const { endpoint, requests } = await connect(t, target, () => ({ reasoning: 'Hm.', text: ' \n', calls }));
      const history = [...hello];
      for (let round = 0; round < 5; round++) history.push(...answered(await send(endpoint, history)));
      const bodies = requests.map(({ body }) =>
        JSON.stringify(body, (key, value) => (key === 'cache_control' ? undefined : value)),
      );
      for (const [index, body] of bodies.slice(1).entries()) assert.ok(body.startsWith(bodies[index]!.slice(0, -2)));
    });

    test('a message that was replaced is sent in its new form', async (t) => {
      const { endpoint, requests } = await connect(t, target, () => ({ calls }));
      const history = [...hello];
      for (let round = 0; round < 4; round++) history.push(...answered(await send(endpoint, history)));
      await send(endpoint, history.with(2, { ...history[2]!, text: 'shortened' }));
      assert.equal(requests.at(-1)!.messages[2]!.text, 'shortened');
    });

    test('carries images from the user and from tools', async (t) => {
      const { endpoint, requests } = await connect(t, target, [{ text: 'I see.' }]);
      await send(endpoint, [
        { role: 'user', text: 'look', media: [image] },
        { role: 'assistant', text: '', calls: ['a', 'b'].map((callId) => ({ callId, name: 'read_file', args: {} })) },
        {
          role: 'tool',
          callId: 'a',
          name: 'read_file',
          ok: false,
          text: 'half',
          media: [{ ...image, mime: 'image/webp' }],
        },
        { role: 'tool', callId: 'b', name: 'read_file', ok: true, text: 'plain' },
      ]);
      assert.deepEqual(
        requests[0]!.messages.flatMap(({ media }) => media ?? []),
        ['image/png', 'image/webp'],
      );
    });

    test('a model not known to see gets a marker in place of the image', async (t) => {
      const { endpoint, requests } = await connect(t, { vendor: target.vendor }, [{ text: 'ok' }]);
      await send(endpoint, [{ role: 'user', text: 'look', media: [image] }]);
      assert.deepEqual(requests[0]!.messages, [{ role: 'user', text: 'look\n[image attached: shot.png]' }]);
    });

    test('input tokens include cached ones, and missing usage stays missing', async (t) => {
      const usage = { inputTokens: 1000, outputTokens: 50, cacheReadTokens: 900 };
      const { endpoint } = await connect(t, target, [
        { text: 'a', usage },
        { text: 'b', usage: null },
      ]);
      assert.deepEqual((await send(endpoint)).usage, usage);
      assert.equal((await send(endpoint)).usage, undefined);
    });

    test('a stream that is cut, stalls or just ends is a passing failure, and the next request works', async (t) => {
      const script = [
        { text: 'half of it', cut: 'text' },
        { calls, cut: 'arguments' },
        { calls, stall: 'arguments' },
        { body: ': ping\n\n' },
        { text: 'ok' },
      ] as const;
      const { endpoint } = await connect(t, target, script as any);
      await assert.rejects(send(endpoint), { fault: 'transient' });
      await assert.rejects(send(endpoint), { fault: 'transient' });
      await assert.rejects(send({ ...endpoint, stallTimeoutMs: 150 }), {
        fault: 'transient',
        message: /stall_timeout_sec/,
      });
      await assert.rejects(send(endpoint), { fault: 'transient', message: /early/ });
      assert.equal((await send(endpoint)).text, 'ok');
    });

    test('the token limit inside a call ends the reply with "length"', async (t) => {
      const { endpoint } = await connect(t, target, [{ calls, stop: 'length' }]);
      assert.equal((await send(endpoint)).stop, 'length');
    });

    test('aborting hangs up on the vendor', async (t) => {
      const { endpoint, requests } = await connect(t, target, [{ text: heldText('so far') }]);
      const controller = new AbortController();
      const reply = send(endpoint, hello, {}, controller.signal);
      await until(() => requests.length);
      controller.abort();
      await assert.rejects(reply, { name: 'AbortError' });
      await until(() => requests[0]!.aborted);
    });

    test('a rate limit passes on its delay', async (t) => {
      const { endpoint } = await connect(t, target, [{ status: 429, headers: { 'retry-after': '7' } }]);
      await assert.rejects(send(endpoint), { fault: 'transient', retryAfterMs: 7000 });
    });

    test('recognises a history that exceeds the window', async (t) => {
      const { endpoint } = await connect(t, target, [], { window: 1000 });
      await assert.rejects(send(endpoint, [{ role: 'user', text: 'word '.repeat(2000) }]), { fault: 'overflow' });
    });

    test('a refused key says what to run, without repeating the key', async (t) => {
      const { endpoint } = await connect(t, target, [], { key: 'the-right-key' });
      const message =
        /^\w+ refused the key \(401: Incorrect API key provided: \[key\]\)\. Run: snowpea setup --vendor \w+ --key KEY$/;
      await assert.rejects(send({ ...endpoint, apiKey: 'the-wrong-key' }), { fault: 'auth', message });
    });

    test('lists models', async (t) => {
      const { endpoint } = await connect(t, target, []);
      assert.deepEqual(await listModels(endpoint), ['mock']);
    });

    for (const next of [...FORMATS.filter((other) => other !== target), { ...target, model: 'another' }]) {
      test(`its history continues on ${next.vendor}:${next.model}, without its reasoning or odd ids`, async (t) => {
        const ids = ['functions.read_file:0', `toolu_${'x'.repeat(70)}`];
        const first = await connect(t, target, [
          { reasoning: 'Private.', text: 'Reading.', calls: calls.map((call, at) => ({ ...call, id: ids[at] })) },
        ]);
        const history: Message[] = [...hello, ...answered(await send(first.endpoint)), { role: 'user', text: 'go on' }];
        const second = await connect(t, next, [{ text: 'ok' }]);
        await send(second.endpoint, history);
        const { messages, body } = second.requests[0]!;
        assert.deepEqual(
          messages.map(({ text }) => text),
          history.map(({ text }) => text),
        );
        assert.deepEqual(
          messages[1]!.calls!.map(({ name, args }) => ({ name, args })),
          calls,
        );
        assert.doesNotMatch(JSON.stringify(body), /Private|"fc_|"msg_|"rs_/);
      });
    }
  });
}
