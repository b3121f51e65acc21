import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from './support/rpc.ts';
import { call, scripted, shell } from './support/scripted.ts';

const AUTO = ['--mode', 'auto'];

test('reads run together, writes in order, and results return in the order of the calls', async (t) => {
  const calls = [
    { name: 'grep', args: { pattern: 'old' } },
    { name: 'read_file', args: { path: 'a.txt' } },
    { name: 'edit_file', args: { path: 'a.txt', old: 'old', new: 'mid' } },
    { name: 'edit_file', args: { path: 'a.txt', old: 'mid', new: 'new' } },
    { name: 'read_file', args: { path: 'a.txt' } },
  ];
  const { sandbox, model } = await scripted(t, [{ calls }, { text: 'done' }], { files: { 'a.txt': 'old\n' } });
  assert.equal((await sandbox.turn('go')).code, 0);
  const [, reply, ...results] = model.requests[1].messages;
  assert.deepEqual(
    results.map(({ callId }) => callId),
    reply.calls!.map(({ id }) => id),
  );
  assert.deepEqual(
    [0, 1, 4].map((index) => /old|mid|new/.exec(results[index].text)![0]),
    ['old', 'old', 'new'],
  );
});

test('bad calls come back as errors that say what to fix, and the turn goes on', async (t) => {
  const calls = [
    { name: 'teleport', args: {}, id: 'same' },
    { name: 'read_file', args: { path: 7, bogus: true }, id: 'same' },
    { name: 'write_file', args: '{"path": "x", "content": oops}' },
  ];
  const { sandbox } = await scripted(t, [{ calls }, { text: 'sorry' }]);
  const { code, payloads } = await sandbox.turn('go');
  const errors = payloads('tool.result').map(({ error }) => error);
  assert.equal(code, 0);
  assert.match(errors[0], /no tool teleport.*read_file/);
  assert.match(errors[1], /bogus|path/);
  assert.match(errors[2], /JSON/);
});

test('the same failing call earns a warning, then ends the turn', async (t) => {
  const { sandbox, model } = await scripted(t, () => call('read_file', { path: 'missing' }));
  const { code, stderr } = await sandbox.turn('go');
  assert.equal(code, 1);
  assert.match(stderr, /same failing read_file call 5 times/);
  assert.equal(model.requests.length, 5);
  assert.match(model.requests[3].messages.at(-1)!.text, /keeps failing/);
});

test('a test that keeps failing between edits is not a repeat', async (t) => {
  const rounds = [1, 2, 3, 4, 5, 6].flatMap((n) => [
    call('write_file', { path: `f${n}`, content: 'x' }),
    shell('false'),
  ]);
  const { sandbox } = await scripted(t, [...rounds, { text: 'gave up' }]);
  assert.equal((await sandbox.turn('go', AUTO)).code, 0);
});

test('the round limit ends a turn that never finishes', async (t) => {
  const { sandbox, model } = await scripted(t, () => call('list_dir', {}), {
    settings: { agent: { max_tool_rounds: 3 } },
  });
  const { code, stderr } = await sandbox.turn('go');
  assert.deepEqual([code, model.requests.length], [1, 3]);
  assert.match(stderr, /agent\.max_tool_rounds/);
});

for (const vendor of ['local', 'anthropic']) {
  test(`a write whose arguments are cut short never runs (${vendor})`, async (t) => {
    const write = call('write_file', { path: 'half.txt', content: 'x'.repeat(200) });
    const { sandbox, model } = await scripted(t, [
      { ...write, cut: 'arguments' },
      { ...write, stall: 'arguments' },
      { ...write, stop: 'length' },
      { text: 'fine' },
    ]);
    const providers = {
      default: vendor,
      [vendor]: { ...model.settings(vendor).providers[vendor], stall_timeout_sec: 1 },
    };
    sandbox.writeSettings({ providers, agent: { max_attempts: 2 } });
    const first = await sandbox.turn('write it');
    assert.equal(first.code, 1);
    assert.match(first.stderr, /2 attempts/);
    const second = await sandbox.turn('again', ['--resume', first.sessionId]);
    assert.equal(second.code, 0);
    assert.match(second.payloads('tool.result')[0].error, /output limit/);
    assert.equal(existsSync(join(sandbox.project, 'half.txt')), false);
  });
}

test('an answer cut off by the token limit is a failure, not a result', async (t) => {
  const { sandbox } = await scripted(t, [{ text: 'The answer is', stop: 'length' }]);
  const { code, stdout, stderr } = await sandbox.run(['-c', 'go']);
  assert.deepEqual([code, stdout], [1, 'The answer is\n']);
  assert.match(stderr, /cut off.*agent\.max_tokens/);
});

test('cut emoji and blank replies never reach a later request', async (t) => {
  const print = (pad: string) => shell(`node -e "console.log('${pad}' + '🌱'.repeat(30000))"`);
  const { sandbox, model } = await scripted(
    t,
    [print(''), { ...print('x'), text: '\n' }, { text: ' \n ' }, { text: 'ok' }],
    {
      vendor: 'anthropic',
    },
  );
  const { sessionId } = await sandbox.turn('go', AUTO);
  assert.equal((await sandbox.turn('more', ['--resume', sessionId])).code, 0);
  for (const { role, text } of model.requests[3].messages) assert.ok(role === 'assistant' || !text.includes('\ufffd'));
});

test('instructions load from the home and the repository root down; nested ones when work gets there', async (t) => {
  const { sandbox, model } = await scripted(
    t,
    [call('read_file', { path: 'db/x.sql' }), call('list_dir', { path: 'db' }), { text: 'ok' }],
    {
      files: {
        '../AGENTS.md': 'ABOVE-THE-REPOSITORY',
        'AGENTS.md': '\ufeffROOT-RULE\r\n',
        'CLAUDE.md': 'SHADOWED',
        'app/claude.md': 'APP-RULE',
        'app/db/AGENTS.md': 'DB-RULE',
        'app/db/x.sql': 'select 1;',
      },
    },
  );
  mkdirSync(join(sandbox.project, '.git'));
  sandbox.write(join(sandbox.home, 'AGENTS.md'), 'HOME-RULE');
  await sandbox.turn('go', ['--cwd', 'app']);
  assert.deepEqual(model.requests[0].system.match(/[A-Z]+-(RULE|THE).*|SHADOWED/g), [
    'HOME-RULE',
    'ROOT-RULE',
    'APP-RULE',
  ]);
  assert.deepEqual(
    model.requests.map(({ messages }) => messages.filter(({ text }) => text.includes('DB-RULE')).length),
    [0, 1, 1],
  );
});

test("a repository's instruction file cannot be a link to the user's files", async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: 'ok' }], { files: { '../private.txt': 'PRIVATE' } });
  sandbox.write('.git/config', 'PRIVATE');
  symlinkSync('../private.txt', join(sandbox.project, 'AGENTS.md'));
  symlinkSync('.git/config', join(sandbox.project, 'CLAUDE.md'));
  assert.match((await sandbox.turn('go')).stderr, /AGENTS\.md was not loaded/);
  assert.doesNotMatch(model.requests[0].system, /PRIVATE/);
});

test('across 50 turns with mode changes, each request extends the one before', async (t) => {
  const { sandbox, model } = await scripted(t, ({ messages }) =>
    messages.at(-1)!.role === 'tool' ? { reasoning: 'hm', text: 'ok' } : { reasoning: 'so', ...call('list_dir', {}) },
  );
  const session = await openSession(sandbox);
  for (let turn = 0; turn < 50; turn++) {
    await session.turn(['/plan', '/auto', '/accept'][turn % 3]);
    await session.turn(`prompt ${turn}`);
  }
  assert.equal(model.requests.length, 100);
  assert.match(model.requests[0].messages.at(-1)!.text, /Plan mode is on/);
  for (const [index, { body }] of model.requests.slice(1).entries()) {
    const previous = model.requests[index].body;
    assert.deepEqual({ ...body, messages: body.messages.slice(0, previous.messages.length) }, previous);
  }
});

test('@path brings a file into the prompt through the gate; !command adds its output', async (t) => {
  const files = { 'my notes.md': 'NOTES', 'a.ts': 'SOURCE', '.env': 'HIDDEN=1' };
  const { sandbox, model } = await scripted(t, [{ text: 'ok' }], { files });
  const session = await openSession(sandbox);
  assert.deepEqual(await session.turn('!echo $((6 * 7))'), []);
  const asked = await session.turn('see @a.ts, @"my notes.md" and @.env; ask @nobody or me@a.ts');
  assert.deepEqual(
    asked.map(({ args }) => args.path),
    ['.env'],
  );
  const sent = model.requests[0].messages.map(({ text }) => text).join('\n');
  assert.deepEqual(sent.match(/42|SOURCE|NOTES|HIDDEN/g), ['42', 'SOURCE', 'NOTES']);
});
