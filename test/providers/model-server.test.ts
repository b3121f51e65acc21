import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startModelServer } from '../../fixtures/model-server/index.ts';
import type { Message } from '../../lib/core/providers/provider.ts';
import { endpointAt, FORMATS, hello, send } from './support.ts';

const asks: Message = { role: 'assistant', text: '', calls: [{ callId: 'a', name: 'read_file', args: {} }] };
const result: Message = { role: 'tool', callId: 'a', name: 'read_file', ok: true, text: 'text' };
const malformed: Message[][] = [
  [...hello, asks, ...hello],
  [...hello, result],
  [...hello, asks, result, asks, result],
  [{ role: 'user', text: ' \n' }],
  [{ role: 'user', text: 'half \ud83c' }],
];

for (const { format, vendor, model } of FORMATS) {
  test(`the scripted ${format} server refuses unpaired calls, repeated ids, blank text and lone surrogates`, async (t) => {
    const server = await startModelServer(undefined, () => ({ text: 'ok' }));
    t.after(server.close);
    const endpoint = endpointAt(vendor, model, server.settings(vendor).providers[vendor] as object);
    for (const messages of malformed) await assert.rejects(send(endpoint, messages), { fault: 'rejected' });
    assert.deepEqual([server.rejections.length, server.requests.length], [malformed.length, 0]);
  });
}
