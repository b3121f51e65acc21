import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { heldText } from '../../fixtures/model-server/index.ts';
import { openSession } from '../support/rpc.ts';
import { isRunning, until } from '../support/sandbox.ts';
import { call, scripted, shell } from '../support/scripted.ts';
import { byTask, definition, delegating, requestsFor, together } from './support.ts';

test('agents run together, keep each other’s edits, add up their usage, and go with their session', async (t) => {
  const usage = { inputTokens: 1000, outputTokens: 100 };
  const words = ['one', 'two', 'three'];
  const meet = together(3, {});
  const edit = (old: string) => async (request: any) => {
    await meet(request);
    return { ...call('edit_file', { path: 'a.txt', old, new: old.toUpperCase() }), usage };
  };
  const script = byTask({
    go: [
      { ...delegating(...words.map((task) => ({ task }))), usage },
      { text: 'all done', usage },
    ],
    ...Object.fromEntries(words.map((word) => [word, [edit(word), { text: `${word} done`, usage }]])),
  });
  const { sandbox, model } = await scripted(t, script, { vendor: 'anthropic', files: { 'a.txt': 'one two three\n' } });
  const { code, payloads, events, sessionId } = await sandbox.turn('go', ['--provider', 'anthropic:claude-sonnet-5-6']);
  assert.equal(code, 0);
  assert.equal(sandbox.read('a.txt'), 'ONE TWO THREE\n');
  assert.deepEqual(
    payloads('diff').map(({ agent, path }) => [agent, path]),
    Array(3).fill(['executor', 'a.txt']),
  );
  assert.deepEqual(
    payloads('tool.result')
      .map(({ output }) => output)
      .sort(),
    ['one done', 'three done', 'two done'],
  );
  assert.deepEqual(
    payloads('subagent.done').map(({ usage }) => usage.inputTokens),
    [2000, 2000, 2000],
  );
  const total = events.at(-1).usage;
  assert.equal(total.inputTokens, 8000);
  assert.equal(total.costUsd.toFixed(8), (8 * payloads('usage')[0].costUsd).toFixed(8));

  const [first] = model.requests;
  assert.ok(first!.bytes < 10_000, `${first!.bytes} bytes`);
  assert.deepEqual(first!.system.split('<agents>')[1]!.match(/(?<=^- )[\w-]+/gm), [
    'architect',
    'critic',
    'executor',
    'explorer',
    'test-engineer',
    'verifier',
  ]);
  const [child] = requestsFor(model, 'one');
  assert.match(child!.system, /^You carry out one well-defined change/);
  assert.deepEqual([child!.messages.length, child!.toolNames.includes('ask_user')], [1, false]);

  const listed = await sandbox.json(['session', 'list', '--include-closed']);
  assert.deepEqual(
    listed.map((row: any) => row.sessionId),
    [sessionId],
  );
  assert.equal(readdirSync(join(sandbox.home, 'sessions', sessionId, 'agents')).length, 3);
  await sandbox.run(['session', 'delete', sessionId]);
  assert.deepEqual(readdirSync(join(sandbox.home, 'sessions')), ['index.jsonl']);
});

test('one seat serves a whole tree, down to the depth limit', async (t) => {
  let active = 0;
  let peak = 0;
  const plays = byTask({
    go: [delegating({ task: 'first' }, { task: 'first' })],
    first: [delegating({ task: 'second' }, { task: 'second' })],
    second: [delegating({ task: 'third' })],
    third: [delegating({ task: 'fourth' })],
  });
  const script = async (request: any) => {
    peak = Math.max(peak, ++active);
    const step = await plays(request);
    // Long enough for a second request to arrive, if one were allowed.
    await fetch(model.url).catch(() => {});
    active--;
    return step;
  };
  const { sandbox, model } = await scripted(t, script, { settings: { agents: { max_concurrent: 1 } } });
  const { code, payloads } = await sandbox.turn('go');
  assert.deepEqual([code, peak], [0, 1]);
  assert.deepEqual(
    payloads('subagent.spawn')
      .slice(0, 2)
      .map(({ status }) => status),
    ['running', 'queued'],
  );
  assert.deepEqual(
    payloads('subagent.done').map(({ ok }) => ok),
    Array(10).fill(true),
  );
  assert.match(requestsFor(model, 'third').at(-1)!.messages.at(-1)!.text, /no tool delegate_task/);
});

test('a failed agent is a failed call with its reason, and prose names each start and end', async (t) => {
  const script = byTask({
    go: [
      delegating(
        { task: 'fine', agent: 'Explorer' },
        { task: 'broken' },
        { task: 'loop', agent: 'brief' },
        { task: 'x', agent: 'nobody' },
        { task: 'long' },
      ),
    ],
    broken: [{ status: 400, message: 'bad day' }],
    loop: [call('list_dir', {})],
    long: [{ text: 'word '.repeat(6000) }],
  });
  const { sandbox, model } = await scripted(t, script, {
    files: { '.snowpea/agents/brief.md': definition('max_turns: 1') },
  });
  const { code, stdout, stderr } = await sandbox.run(['-c', 'go']);
  assert.deepEqual([code, stdout], [0, 'go done\n']);
  for (const line of [/^● explorer started: fine$/m, /^✓ explorer finished$/m, /^✗ executor failed: .*bad day/m])
    assert.match(stderr, line);
  assert.deepEqual(requestsFor(model, 'fine')[0]!.toolNames, ['read_file', 'glob', 'grep']);
  const results = model.requests
    .at(-1)!
    .messages.slice(-5)
    .map(({ text }) => text);
  assert.match(results[1]!, /Error: The agent failed: .*bad day/);
  assert.match(results[2]!, /after 1 rounds.*max_turns/);
  assert.match(results[3]!, /There is no agent nobody. Use one of: architect/);
  assert.equal(sandbox.read(/whole reply is in (.*)]/.exec(results[4]!)![1]!).length, 30_000);
});

test('a time-out, an interrupt and a stopped daemon each end every descendant’s processes', async (t) => {
  const script = byTask({
    timed: [delegating({ task: 'middle', timeout: 2 })],
    go: [delegating({ task: 'middle' })],
    middle: [
      call('shell', { command: 'echo $$ > background; exec sleep 300', background: true }),
      delegating({ task: 'leaf' }),
    ],
    leaf: [shell('echo $$ >> leaves; exec sleep 300')],
  });
  const { sandbox } = await scripted(t, script, { files: { leaves: '' } });
  const session = await openSession(sandbox, { mode: 'auto' });
  const stops: [string, () => unknown][] = [
    ['timed', () => {}],
    ['go', () => session.client.call('session.interrupt', { sessionId: session.sessionId })],
    ['go', () => sandbox.run(['daemon', 'stop'])],
  ];
  for (const [index, [prompt, stop]] of stops.entries()) {
    const turn = await session.prompt(prompt);
    const leaf = await until(() => sandbox.read('leaves').split('\n')[index]);
    await stop();
    assert.equal(await session.ended(turn), index === 0 ? 'complete' : 'interrupted');
    assert.deepEqual([leaf, sandbox.read('background')].map(Number).filter(isRunning), []);
    assert.equal(session.payloads('subagent.done').filter(({ ok }) => !ok).length, 2 * (index + 1));
  }
  assert.match(session.payloads('tool.result')[0].error, /Timed out after 2 s/);
});

test('an agent can be listed and watched, and a crash leaves it failed, not running', async (t) => {
  const text = heldText('so far');
  const { sandbox } = await scripted(t, byTask({ go: [delegating({ task: 'slow' })], slow: [{ text }] }));
  const session = await openSession(sandbox);
  await session.prompt('go');
  const { sessionId } = await until(() => session.payloads('subagent.update').find(({ text }) => text === 'so far'));
  const [live] = (await sandbox.json(['agents'])).filter(({ kind }: any) => kind === 'subagent');
  assert.deepEqual([live.status, live.task, live.parentSessionId], ['running', 'slow', session.sessionId]);
  const { events } = await session.client.call('agent.watch', { sessionId });
  assert.deepEqual(events.at(-1)!.payload, { text: 'so far' });
  text.send(' and more');
  await until(() =>
    session.events.some((event) => event.sessionId === sessionId && event.payload.text === ' and more'),
  );
  await assert.rejects(session.client.call('agent.watch', { sessionId: '../events' }), /has an agent/);

  const { pid } = await sandbox.json(['daemon', 'status']);
  process.kill(pid, 'SIGKILL');
  await until(() => !isRunning(pid));
  const resumed = await openSession(sandbox, { resume: session.sessionId, replay: true });
  const ends = resumed.opened.events.filter((event) => event.kind === 'subagent.done');
  assert.deepEqual(
    ends.map(({ payload }) => [payload.sessionId, payload.status]),
    [[sessionId, 'error']],
  );
  const saved = await resumed.client.call('agent.watch', { sessionId });
  assert.ok(saved.events.some(({ kind, payload }) => kind === 'turn.started' && payload.prompt === 'slow'));
  assert.ok(!existsSync(join(sandbox.home, 'sessions', sessionId)));
});

test('an agent’s model is the call’s, the project’s, the user’s, the definition’s, then the parent’s', async (t) => {
  const models = {
    pinned: 'anthropic:own',
    mine: 'anthropic:own',
    ours: 'anthropic:own',
    alias: 'haiku',
    foreign: 'openai:gpt',
    address: 'http://127.0.0.1:1/v1',
    plain: 'inherit',
  };
  const files = Object.fromEntries(
    Object.entries(models).map(([name, model]) => [`.claude/agents/${name}.md`, definition(`model: ${model}`)]),
  );
  const calls = [
    ...Object.keys(models).map((agent) => ({ agent, task: agent })),
    { agent: 'ours', task: 'explicit', model: 'called' },
  ];
  const { sandbox, model } = await scripted(t, byTask({ go: [delegating(...calls)] }), {
    vendor: 'anthropic',
    files: {
      ...files,
      '.snowpea/settings.json': JSON.stringify({ models: { agents: { ours: 'anthropic:project' } } }),
    },
    settings: { agents: { models: { mine: 'anthropic:user', ours: 'anthropic:user' } } },
  });
  const used = (task: string) => requestsFor(model, task).at(-1)!.model;
  await sandbox.run(['-c', '$ours ours']);
  assert.equal(used('ours'), 'user');
  await sandbox.run(['trust']);
  const { stderr } = await sandbox.run(['-c', 'go', '--provider', 'anthropic:parent']);
  assert.deepEqual(
    calls.map(({ task }) => used(task)),
    ['own', 'user', 'project', 'claude-haiku-5-5', 'parent', 'parent', 'parent', 'called'],
  );
  assert.match(stderr, /foreign asks for openai:gpt, and uses parent instead/);
});
