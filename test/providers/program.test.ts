import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox } from '../support/sandbox.ts';
import { call, scripted } from '../support/scripted.ts';
import { FORMATS, serve, sse } from './support.ts';

test('one session moves through every wire format, and each model gets only its own reasoning back', async (t) => {
  const sandbox = createSandbox(t, { 'a.txt': 'alpha\n' });
  const model = await startModelServer(t, ({ format, messages }) =>
    messages.at(-1)!.role === 'tool'
      ? { text: `Read by ${format}.` }
      : {
          reasoning: `${format} thinks`,
          calls: [{ name: 'read_file', args: { path: 'a.txt' }, id: 'functions.read_file:0' }],
        },
  );
  sandbox.writeSettings({
    providers: Object.assign({}, ...FORMATS.map(({ vendor }) => model.settings(vendor).providers)),
  });
  let resume: string[] = [];
  for (const [index, { format, vendor, model: id }] of FORMATS.entries()) {
    const turn = await sandbox.turn('read it', ['--provider', `${vendor}:${id}`, ...resume]);
    assert.equal(turn.code, 0, turn.stderr);
    const { messages } = model.requests.at(-1)!;
    assert.deepEqual(
      messages.flatMap(({ reasoning }) => reasoning ?? []),
      [`${format} thinks`],
    );
    assert.equal(messages.filter(({ role, text }) => role === 'tool' && text.includes('alpha')).length, index + 1);
    resume = ['--resume', turn.sessionId];
  }
});

test("a turn goes through its own client's proxy, not the one that the daemon started with", async (t) => {
  const sandbox = createSandbox(t);
  sandbox.writeSettings({ providers: { kimi: { api_key: 'dummy-key', base_url: 'http://model.invalid' } } });
  for (const content of ['first proxy', 'second proxy']) {
    const proxy = await serve(t, (_request, response) =>
      response.end(sse({ choices: [{ delta: { content } }] }, '[DONE]')),
    );
    const { stdout } = await sandbox.run(['-c', 'hi'], { env: { HTTP_PROXY: proxy.url } });
    assert.equal(stdout.trim(), content);
  }
});

test('a call is shown by its path, in whichever order its arguments arrive', async (t) => {
  const { sandbox } = await scripted(t, [call('write_file', { content: 'peas', path: 'a.txt' }), { text: 'ok' }]);
  assert.match((await sandbox.run(['-c', 'hi'])).stderr, /^⏺ write_file a\.txt\n/);
});
