import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openSession } from './support/rpc.ts';
import { call, scripted } from './support/scripted.ts';

const isSummaryRequest = ({ toolNames }) => toolNames.length === 0;
const chat = (request) => (isSummaryRequest(request) ? { text: 'THE GIST' } : { reasoning: 'hm', text: 'ok' });
const texts = (request) => request.messages.map(({ text }) => text);
const filler = (label: string, bytes: number) => `${label} ${'word '.repeat(bytes / 5)}`;

test('/compact leaves one summary and the newest messages, and a resumed session goes on from there', async (t) => {
  const { sandbox, model } = await scripted(t, chat, { vendor: 'anthropic' });
  const session = await openSession(sandbox);
  await session.turn('/compact');
  assert.match(session.payloads('message.done')[0].text, /nothing to compact/);
  for (const prompt of [filler('one', 9000), 'two', 'three', 'four']) await session.turn(prompt);
  await session.turn('/compact keep the API decisions');

  assert.match(model.requests[4].messages[0].text, /\[user\]\none .*\[user\]\ntwo.*keep the API decisions/s);
  const [{ before, after, ...rest }] = session.payloads('compaction');
  assert.deepEqual(rest, { kept: 4, summaryChars: 8, auto: false });
  assert.ok(after < before - 2000);
  assert.ok(!session.payloads('message.delta').some(({ text }) => text.includes('GIST')));
  await sandbox.run(['daemon', 'stop']);
  await sandbox.turn('five', ['--resume', session.sessionId]);
  assert.deepEqual(texts(model.requests[5]), ['Session summary\n\nTHE GIST', 'three', 'ok', 'four', 'ok', 'five']);
});

test('a history far past a window that nobody stated is summarised in pieces; a failure changes nothing', async (t) => {
  const { sandbox } = await scripted(t, chat);
  const session = await openSession(sandbox);
  for (let turn = 0; turn < 12; turn++) await session.turn(filler(`turn${turn}`, turn < 10 ? 10_000 : 10));
  let failAt = 3;
  const { model: small } = await scripted(t, (request) => (--failAt === 0 ? { status: 401 } : chat(request)), {
    window: 6000,
  });
  sandbox.writeSettings(small.settings('anthropic'));

  const failed = await sandbox.run(['session', 'compact', session.sessionId]);
  assert.deepEqual([failed.code, session.payloads('compaction')], [1, []]);
  small.requests.length = 0;
  assert.equal((await sandbox.json(['session', 'compact', session.sessionId])).kept, 4);
  const summarised = small.requests
    .map((request) => /<transcript>\n(.*)\n<\/transcript>/s.exec(texts(request)[0])![1])
    .join('');
  assert.deepEqual(
    summarised.match(/turn\d+/g),
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((turn) => `turn${turn}`),
  );
  await session.turn('next');
  assert.deepEqual(
    texts(small.requests.at(-1)).map((text) => text.split(/\s/)[0]),
    ['Session', 'turn10', 'ok', 'turn11', 'ok', 'next'],
  );
});

for (const autoCompact of [true, false]) {
  test(`a full context is ${autoCompact ? '' : 'not '}compacted between turns with autoCompact ${autoCompact}`, async (t) => {
    const settings = { context: { autoCompact, autoCompactPercent: 50 } };
    const { sandbox, model } = await scripted(t, chat, { window: 20_000, settings });
    const session = await openSession(sandbox, { mode: 'plan' });
    for (let turn = 0; turn < 7; turn++) await session.turn(filler(`turn${turn}`, 5000));
    assert.deepEqual(
      session.payloads('compaction').map(({ auto }) => auto),
      autoCompact ? [true] : [],
    );
    assert.equal(texts(model.requests.at(-1)).filter((text) => text.includes('Plan mode is on')).length, 1);
  });
}

for (const vendor of ['local', 'anthropic', 'openai', 'gemini']) {
  test(`one turn reads twice the window, and finishes with older results shortened (${vendor})`, async (t) => {
    const files = Object.fromEntries(
      Array.from({ length: 60 }, (_, n) => [`f${n}`, `${'한글 text 🌱\n'.repeat(220)}end of f${n}\n`]),
    );
    let reads = 0;
    const script = () =>
      reads < 60 ? { reasoning: 'next', ...call('read_file', { path: `f${reads++}` }) } : { text: 'done' };
    const { sandbox, model } = await scripted(t, script, { vendor, files, window: 36_000 });
    const { code, payloads } = await sandbox.turn('read them all');
    assert.deepEqual([code, payloads('compaction')], [0, []]);
    const results = model.requests.at(-1)!.messages.filter(({ role }) => role === 'tool');
    assert.equal(results.length, 60);
    assert.match(results[0].text, /left out to save context/);
    assert.equal(results[59].text.match(/🌱/g)!.length, 220);
  });
}

test('a model that writes no summary does not block the prompts after it', async (t) => {
  const settings = { context: { autoCompactPercent: 1 } };
  const { sandbox, model } = await scripted(t, (request) => ({ text: isSummaryRequest(request) ? ' ' : 'ok' }), {
    window: 20_000,
    settings,
  });
  const { sessionId } = await sandbox.turn('one');
  const { code, stderr } = await sandbox.turn('two', ['--resume', sessionId]);
  assert.equal(code, 0);
  assert.match(stderr, /Could not compact/);
  assert.deepEqual(texts(model.requests.at(-1)), ['one', 'ok', 'two']);
});

test('one result larger than the window is cut to fit', async (t) => {
  const files = { big: `${'some text\n'.repeat(1200)}` };
  const { sandbox, model } = await scripted(t, [call('read_file', { path: 'big' }), { text: 'ok' }], {
    files,
    window: 5000,
  });
  assert.equal((await sandbox.turn('read it')).code, 0);
  assert.match(texts(model.requests[1]).at(-1), /some text.*left out.*some text/s);
});

test('attachments that do not fit share the room, and the user is told', async (t) => {
  const files = { a: 'first file\n'.repeat(1300), b: 'second one\n'.repeat(1300) };
  const { sandbox, model } = await scripted(t, chat, { files, window: 8000 });
  assert.match((await sandbox.turn('compare @a @b')).stderr, /too large.*only a part/);
  const [, first, second] = texts(model.requests[0]);
  assert.ok(first.length > 5000 && first.length === second.length);
});

test('a turn of many more calls than a small window holds drops the oldest', async (t) => {
  let reads = 0;
  const script = () => (reads++ < 150 ? call('read_file', { path: 'a' }) : { text: 'done' });
  const { sandbox, model } = await scripted(t, script, { files: { a: 'some text\n'.repeat(200) }, window: 8000 });
  assert.equal((await sandbox.turn('keep reading')).code, 0);
  assert.match(texts(model.requests.at(-1)).slice(0, 2).join('|'), /^keep reading\|<note>Earlier tool calls/);
});

test('a prompt larger than the window is refused, and does not wedge the session', async (t) => {
  const { sandbox, model } = await scripted(t, chat, { window: 8000 });
  const { sessionId } = await sandbox.turn('one');
  const huge = await sandbox.turn('two', ['--resume', sessionId], { input: filler('huge', 29_000) });
  assert.equal(huge.code, 1);
  assert.match(huge.stderr, /prompt does not fit the context window of mock/);
  await sandbox.turn('three', ['--resume', sessionId]);
  assert.deepEqual(model.requests.map(texts), [['one'], ['one', 'ok', 'three']]);
});

test("session context shows the server's window, the user's own figure over it, and ? for none", async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: 'ok', usage: { inputTokens: 2400, outputTokens: 100 } }], {
    window: 10_000,
  });
  const session = await openSession(sandbox);
  await session.turn('hi');
  const context = {
    sessionId: session.sessionId,
    used: 2500,
    window: 10_000,
    percent: 25,
    estimated: false,
    provider: 'local',
    model: 'mock',
  };
  assert.deepEqual(await sandbox.json(['session', 'context']), [context]);
  const { providers } = model.settings();
  sandbox.writeSettings({
    providers: { ...providers, local: { ...(providers.local as object), context_window: 5000 } },
  });
  assert.equal((await sandbox.json(['session', 'context']))[0].percent, 50);
  sandbox.writeSettings(model.settings('anthropic'));
  assert.match((await sandbox.run(['session', 'context'])).stdout, /2500 +\? +\? +anthropic\/mock/);
});

test('/cost adds up tokens, cache hits and list prices; /effort reaches the request and is kept', async (t) => {
  const usage = { inputTokens: 100_000, cacheReadTokens: 0, outputTokens: 10_000 };
  const steps = [
    { text: 'ok', usage },
    { text: 'ok', usage: { ...usage, cacheReadTokens: 50_000 } },
  ];
  const { sandbox, model } = await scripted(t, steps, { vendor: 'anthropic' });
  const { sessionId } = await sandbox.turn('/effort HIGH', ['--provider', 'anthropic:claude-sonnet-5-6']);
  const resume = (prompt: string) => sandbox.run(['-c', prompt, '--resume', sessionId]);
  await resume('one');
  assert.equal(model.requests[0].body.output_config.effort, 'high');
  await resume('/model mock');
  await resume('two');
  const { stdout } = await resume('/cost');
  assert.match(stdout, /Input: 200,000 tokens; 50,000 read from the cache \(25%\)/);
  assert.match(stdout, /Cost: \$0\.3000 at list prices, plus 1 of the requests at an unknown price/);
  assert.equal((await resume('/effort extreme')).code, 2);
});
