import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { call, scripted } from '../support/scripted.ts';
import { byTask, definition, delegating } from './support.ts';

test('$name hands a prompt to the nearest definition, and the conversation learns the outcome', async (t) => {
  const { sandbox, model } = await scripted(
    t,
    byTask({ find: [{ text: 'in a.ts' }], fail: [{ status: 400, message: 'no' }] }),
  );
  sandbox.write(join(sandbox.home, 'agents/critic.md'), definition('name: critic', 'Global critic.'));
  sandbox.write(join(sandbox.home, 'agents/explorer.md'), definition('name: explorer', 'Global explorer.'));
  sandbox.write(join(sandbox.home, 'plugins/kit/.claude-plugin/plugin.json'), '{"name":"kit"}');
  sandbox.write(
    join(sandbox.home, 'plugins/kit/agents/explorer.md'),
    definition('model: sonnet', `Read \${CLAUDE_PLUGIN_ROOT}/notes.`),
  );
  sandbox.write(
    '.snowpea/agents/explorer.md',
    `\ufeff${definition('name: explorer', 'Project explorer.').replaceAll('\n', '\r\n')}`,
  );
  sandbox.write('.snowpea/agents/verifier.md', '---\ntools: Read');
  const session = await openSession(sandbox);
  for (const name of ['explorer', 'critic', 'kit:explorer']) await session.turn(`$${name} find`);
  assert.deepEqual(
    model.requests.map(({ system }) => system.split('\n')[0]),
    ['Project explorer.', 'Global critic.', `Read ${sandbox.home}/plugins/kit/notes.`],
  );
  assert.deepEqual(session.payloads('message.done')[0], { role: 'system', text: 'in a.ts' });
  await session.turn('$critic is this sound?');
  assert.equal(session.payloads('subagent.spawn').at(-1).task, 'is this sound?');
  const variables = ['$HOME is unset', '$total = 0 fails', '$foo is undefined', '$user_id breaks', '$myVar leaks'];
  for (const prompt of [...variables, '$5 budget', '"$nobody" find']) {
    await session.turn(prompt);
    assert.equal(model.requests.at(-1)!.messages.at(-1)!.text, prompt);
  }
  assert.match(model.requests.at(-1)!.messages[0]!.text, /agent explorer this task:\nfind\n.*in a\.ts/s);

  const refusals = [
    ['$nobody find', 2, /There is no agent nobody.*put \$nobody in quotes/],
    ['$critic', 2, /Say what critic should do/],
    ['$verifier find', 2, /verifier\.md was not loaded: its front matter has no closing/],
    ['$critic fail', 1, /snowpea: critic failed/],
  ] as const;
  for (const [prompt, code, message] of refusals) {
    const result = await sandbox.run(['-c', prompt]);
    assert.equal(result.code, code);
    assert.match(result.stderr, message);
  }
  const rows = (await sandbox.json(['agents'])).map(({ name, source }: any) => `${name} ${source}`);
  for (const row of ['architect builtin', 'critic global', 'explorer project', 'kit:explorer plugin:kit'])
    assert.ok(rows.includes(row), row);
});

test('/agent create takes only a valid report, overwrites nothing, and is usable at once', async (t) => {
  const report = (name: string) =>
    call('report', { name, description: 'Checks: "SQL"', tools: ['grep'], prompt: 'You check SQL.' });
  const { sandbox, model } = await scripted(t, [
    { text: 'hello' },
    { text: 'Here is my idea.' },
    report('../sql'),
    report('sql'),
    delegating({ agent: 'sql-2', task: 'look' }),
    { text: 'looked' },
    { text: 'done' },
    { text: 'No.' },
    { text: 'Still no.' },
  ]);
  const mine = definition('description: mine');
  sandbox.write('.snowpea/agents/sql.md', mine);
  const session = await openSession(sandbox);
  for (const prompt of ['hi', '/agent create "checks SQL"', 'use it', '/agent list', '/agent create more'])
    await session.turn(prompt);
  assert.equal(sandbox.read('.snowpea/agents/sql.md'), mine);
  assert.match(model.requests[4]!.messages.at(-1)!.text, /The agents are now.*- sql-2: Checks: "SQL"/s);
  assert.deepEqual(
    [model.requests[5]!.system.split('\n')[0], model.requests[5]!.toolNames],
    ['You check SQL.', ['grep']],
  );
  assert.match(session.payloads('message.done').at(-1).text, /`sql-2` \(project\)/);
  assert.match(session.payloads('error')[0].message, /No agent was created/);
  assert.equal((await sandbox.run(['-c', '/agent create more', '--mode', 'plan'])).code, 4);
});

test('an active team limits who takes tasks', async (t) => {
  const { sandbox, model } = await scripted(t, byTask({ go: [delegating({ task: 'any' })] }));
  const team = (...args: string[]) => sandbox.run(['team', ...args]);
  const teams = async () =>
    (await sandbox.json(['team', 'list'])).map(({ name, source, active }: any) => [name, source, active]);
  await sandbox.run(['setup', '--blank']);
  sandbox.write(
    '.snowpea/settings.json',
    JSON.stringify({ agents: { teams: { cloned: ['critic'] }, activeTeam: 'cloned' } }),
  );
  assert.deepEqual(await teams(), [['default', 'global', false]]);
  assert.match((await team('create', 'pair', 'verifier', 'nobody')).stderr, /no agent nobody/);
  assert.match((await team('create', 'cloned', 'verifier')).stderr, /already has a team cloned.*snowpea trust/);
  await sandbox.run(['-c', '/team create pair verifier Critic']);
  assert.deepEqual(await teams(), [
    ['default', 'global', false],
    ['pair', 'project', true],
  ]);
  assert.equal((await sandbox.turn('go')).payloads('subagent.spawn')[0].name, 'verifier');
  assert.deepEqual(model.requests[0]!.system.split('<agents>')[1]!.match(/(?<=^- )[\w-]+/gm), ['verifier', 'critic']);
  assert.match((await sandbox.run(['-c', '$executor any'])).stderr, /not on the active team pair/);
  assert.equal((await team('delete', 'default')).code, 2);
  await team('use', 'none');
  assert.equal((await sandbox.run(['-c', '$executor any'])).code, 0);
  await sandbox.run(['-c', '/team use pair']);
  assert.match((await sandbox.run(['-c', '/team list'])).stdout, /`pair` \(project, active\): verifier, critic/);
  await sandbox.run(['-c', '/team delete pair']);
  assert.deepEqual(JSON.parse(sandbox.read('.snowpea/settings.json')).agents, { teams: { cloned: ['critic'] } });
});

test('/review shows the model every kind of change but no secret, and explains when it has none', async (t) => {
  const { sandbox, model } = await scripted(t, () => ({ text: 'Fine.' }), { files: { a: 'a\n', b: 'b\n' } });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: sandbox.project,
      env: sandbox.env,
      stdio: 'ignore',
    });
  const review = () => sandbox.run(['-c', '/review']);
  assert.match((await review()).stderr, /needs a git repository/);
  git('init');
  git('add', '.');
  git('commit', '-m', 'first');
  assert.match((await review()).stderr, /nothing to review/);
  assert.equal(model.requests.length, 0);
  sandbox.write('a', 'staged line\n');
  git('add', 'a');
  for (const [path, text] of [
    ['b', 'unstaged line'],
    ['new/c', 'untracked line'],
    ['.env', 'hidden-value'],
  ])
    sandbox.write(path!, `${text}\n`);
  assert.equal((await review()).code, 0);
  const sent = model.requests[0]!.messages.at(-1)!.text;
  assert.match(sent, /\+staged line.*\+unstaged line.*untracked line.*not shown \(1\):\n\.env/s);
  assert.doesNotMatch(sent, /hidden-value/);
});

test('the checklist is an event, and the research and planning skills get their argument', async (t) => {
  const items = [
    { text: 'Read', status: 'done' },
    { text: 'Write', status: 'active' },
  ];
  const script = byTask({ go: [call('todo', { items: [{ text: 'Read', status: 'soon' }] }), call('todo', { items })] });
  const { sandbox, model } = await scripted(t, script);
  const session = await openSession(sandbox, { mode: 'plan' });
  for (const skill of ['deep-research', 'ralplan']) {
    await session.turn(`/${skill} snow peas`);
    assert.match(
      model.requests
        .at(-1)!
        .messages.map(({ text }) => text)
        .join(),
      /(Question|Task): snow peas.*delegate_task/s,
    );
  }
  await session.turn('go');
  assert.deepEqual(session.payloads('todos'), [{ items }]);
  assert.match(session.payloads('tool.result')[0].error, /status.*pending/);
});
