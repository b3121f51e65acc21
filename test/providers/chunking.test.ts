import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import type { Step } from '../../fixtures/model-server/index.ts';
import type { WireFormat } from '../../lib/core/providers/formats/format.ts';
import { receiveReply } from '../../lib/core/providers/reply-receiver.ts';
import { vendorNamed } from '../../lib/core/providers/vendors.ts';
import { connect, FORMATS, hello } from './support.ts';

const text = fc.string({
  unit: fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
    fc.constantFrom('\n', '\r', '"', 'data: ', '\ufeff'),
  ),
  maxLength: 12,
});
const steps = fc.record({
  text,
  reasoning: text,
  calls: fc.array(fc.record({ name: fc.constant('read_file'), args: text.map((path) => ({ path })) }), {
    maxLength: 3,
  }),
  chunkSize: fc.integer({ min: 1, max: 9 }),
});
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const lineEnds = fc.constantFrom('\n', '\r\n');

for (const target of FORMATS) {
  test(`${target.format}: a stream reads the same however its bytes are cut, and never passes for whole when cut short`, async (t) => {
    let step: Step;
    const { endpoint } = await connect(t, target, () => step);
    const format: WireFormat = (await import(`../../lib/core/providers/formats/${target.format}.ts`))[target.format];
    const { url, headers, body } = format.request(
      {
        ...endpoint,
        vendor: vendorNamed(target.vendor),
        vision: false,
        reasoning: undefined,
        effort: undefined,
        maxTokens: 99,
      },
      { sessionId: 's', system: '', tools: [], messages: hello, maxTokens: 99 },
    );

    function read(bytes: Buffer, sizes: number[]) {
      let reasoning = '';
      const receiver = receiveReply(format, endpoint, {
        signal: new AbortController().signal,
        onText() {},
        onReasoning: (text) => (reasoning += text),
      });
      receiver.start(200, {});
      for (let at = 0, turn = 0; at < bytes.length; turn++) {
        const size = sizes[turn % sizes.length]!;
        receiver.receive(bytes.subarray(at, at + size));
        at += size;
      }
      const { text, calls } = receiver.finish();
      return { text, reasoning, calls: calls.map(({ name, args }) => ({ name, args })) };
    }

    const property = fc.asyncProperty(steps, sizes, lineEnds, fc.nat(), async (drawn, sizes, lineEnd, cut) => {
      step = drawn;
      const response = await fetch(url, { method: 'POST', body, headers: JSON.parse(JSON.stringify(headers)) });
      const bytes = Buffer.from((await response.text()).replaceAll('\n', lineEnd));
      const expected = {
        text: drawn.text,
        reasoning: drawn.reasoning,
        calls: drawn.calls.map((call) => ({ ...call })),
      };
      assert.deepEqual(read(bytes, sizes), expected);
      let shortened;
      try {
        shortened = read(bytes.subarray(0, cut % bytes.length), sizes);
      } catch (error: any) {
        return assert.equal(error.fault, 'transient');
      }
      assert.deepEqual(shortened, expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
}
