import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Conversation } from './conversation.ts';

const text = fc.constantFrom('', ' \n', 'words', 'half \ud83c', '🌱'.repeat(99));
const callId = fc.constantFrom('a', 'b', 'c', 'd');
const entry = (kind: string, payload: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ kind: fc.constant(kind), payload: fc.record(payload) });
const record = fc.oneof(
  entry('turn.started', { prompt: text }),
  entry('note', { text }),
  entry('reply', {}),
  entry('history.summarised', { summary: text, keepFrom: fc.nat(40) }),
  entry('history.shortened', { through: fc.nat(40), maxChars: fc.nat(100) }),
  entry('history.dropped', { through: fc.nat(40) }),
  entry('history.withdrawn', { from: fc.nat(40) }),
  entry('message.done', { text, role: fc.constantFrom('assistant', 'system') }),
  entry('tool.call', { callId, name: fc.constant('shell'), args: fc.constant({}) }),
  entry('tool.result', {
    callId,
    name: fc.constant('shell'),
    ok: fc.boolean(),
    output: text,
    error: fc.constant(null),
  }),
);

test('records in any order fold into a history that vendors accept', () => {
  const property = fc.property(fc.array(record, { maxLength: 40, size: 'max' }), (records) => {
    const conversation = new Conversation();
    for (const [seq, each] of records.entries()) conversation.apply({ ...each, seq } as any);
    const messages = conversation.messages();
    const ids: string[] = [];
    let owed: string[] = [];
    assert.ok(messages.length === 0 || messages[0].role === 'user');
    for (const message of messages) {
      assert.ok(message.text.isWellFormed());
      assert.ok(message.text.trim() || (message.role === 'assistant' && message.text === '' && message.calls.length));
      assert.equal(message.role === 'tool' ? message.callId : undefined, owed.shift());
      if (message.role === 'assistant') owed = message.calls.map((call) => call.callId);
      if (message.role === 'tool') ids.push(message.callId);
    }
    assert.deepEqual(owed, []);
    assert.equal(new Set(ids).size, ids.length);
  });
  fc.assert(property, { seed: 11, numRuns: 1000 });
});
