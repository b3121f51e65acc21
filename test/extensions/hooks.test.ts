import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import type { Script } from '../../fixtures/model-server/index.ts';
import { openSession } from '../support/rpc.ts';
import { isRunning, type Sandbox, until } from '../support/sandbox.ts';
import { call, scripted, shell } from '../support/scripted.ts';
import { heard, hook, prints, writeAll } from './support.ts';

const ok = () => ({ text: 'Done.' });
const has = (sandbox: Sandbox, path: string) => existsSync(join(sandbox.project, path));
const logged = (sandbox: Sandbox) =>
  sandbox
    .read('log')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const preTool = (output: object) => prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } });

/** With hooks in the user's Claude Code settings. */
async function hooked(t: TestContext, hooks: object, script: Script = ok) {
  const stage = await scripted(t, script);
  writeAll(stage.sandbox, stage.sandbox.userHome, { '.claude/settings.json': { hooks } });
  return stage;
}

test("hooks get Claude Code's events, names and input, in order", async (t) => {
  const events = [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
    'Stop',
    'SessionEnd',
  ];
  const hooks = Object.fromEntries(
    [...events, 'TeammateIdle'].map((event) => [event, hook('cat >> "$CLAUDE_PROJECT_DIR/log"')]),
  );
  const script = [
    call('write_file', { path: 'a', content: 'one' }),
    call('edit_file', { path: 'a', old: 'no', new: 'x' }),
    ok,
  ];
  const { sandbox } = await hooked(t, hooks, script);
  const { sessionId } = await sandbox.turn('go');
  await until(() => sandbox.read('log').includes('SessionEnd'));
  const inputs = logged(sandbox);
  const [start, prompt, pre, post, edit, failure, stop] = inputs;
  assert.deepEqual(
    inputs.map((input) => input.hook_event_name),
    [...events.slice(0, 4), 'PreToolUse', ...events.slice(4)],
  );
  assert.deepEqual(
    [start.source, start.session_id, start.cwd, start.permission_mode],
    ['startup', sessionId, sandbox.project, 'acceptEdits'],
  );
  assert.ok(existsSync(start.transcript_path));
  assert.equal(prompt.prompt, 'go');
  const file_path = join(sandbox.project, 'a');
  assert.deepEqual([pre.tool_name, pre.tool_input], ['Write', { file_path, content: 'one' }]);
  assert.deepEqual([post.tool_use_id, post.tool_response.filePath], [pre.tool_use_id, file_path]);
  assert.deepEqual([edit.tool_name, edit.tool_input], ['Edit', { file_path, old_string: 'no', new_string: 'x' }]);
  assert.ok(failure.error);
  assert.deepEqual([stop.stop_hook_active, stop.last_assistant_message], [false, 'Done.']);
});

test('matchers and `if` choose the hooks, and a commit counts as Bash', async (t) => {
  const mark = (name: string, matcher: string, fields = {}) => hook(`echo ${name} >> log`, matcher, fields);
  const PreToolUse = [
    ...mark('list', 'Edit|Bash'),
    ...mark('regex', '^Ba.h'),
    ...mark('own', 'shell'),
    ...mark('part', 'Bas'),
    ...mark('if', 'Bash', { if: 'Bash(git commit *)' }),
  ];
  const { sandbox } = await hooked(t, { PreToolUse }, [
    shell('true'),
    call('git_commit', { message: 'x' }),
    call('list_dir', {}),
    ok,
  ]);
  await sandbox.turn('go', ['--mode', 'auto']);
  assert.deepEqual(sandbox.read('log').trim().split('\n').sort(), ['if', 'list', 'list', 'own', 'regex', 'regex']);
});

test('only exit 2 blocks, and what hooks say reaches the model or the user', async (t) => {
  const hooks = {
    SessionStart: hook('echo branch is main'),
    UserPromptSubmit: hook(
      prints({ systemMessage: 'for the user', hookSpecificOutput: { additionalContext: 'ticket 7' } }),
    ),
    PreToolUse: [
      ...hook('grep -q forbidden && { echo use another name >&2; exit 2; }; true'),
      ...hook('echo oops >&2; exit 1'),
    ],
    PostToolUse: hook('echo lint failed >&2; exit 2'),
  };
  const blocked = [1, 2, 3].map((n) => shell(`touch forbidden${n}`));
  const { sandbox, model } = await hooked(t, hooks, [...blocked, shell('touch fine'), ok]);
  const { code, stderr } = await sandbox.turn('go', ['--mode', 'auto']);
  assert.deepEqual([code, has(sandbox, 'forbidden1'), has(sandbox, 'fine')], [4, false, true]);
  for (const text of ['branch is main', 'ticket 7', 'use another name', 'lint failed'])
    assert.ok(heard(model.requests[4]).includes(text), text);
  assert.match(stderr, /for the user[\s\S]*failed: exit code 1, oops/);
  assert.doesNotMatch(heard(model.requests[4]), /for the user|oops/);
});

test('a refused prompt never reaches the model, then or later', async (t) => {
  const hooks = {
    SessionStart: hook('echo opening'),
    UserPromptSubmit: hook('grep -q password && { echo no secrets >&2; exit 2; }; true'),
  };
  const { sandbox, model } = await hooked(t, hooks);
  const session = await openSession(sandbox);
  await session.turn('my password is 1234');
  assert.match(session.payloads('error')[0].message, /refused the prompt: no secrets/);
  await session.turn('hello');
  assert.equal(model.requests.length, 1);
  assert.match(heard(model.requests[0]), /opening/);
  assert.doesNotMatch(heard(model.requests[0]), /1234/);
});

test("a hook's allow lifts a question, but never a mode's denial or a question about config or secrets", async (t) => {
  const config = call('write_file', { path: '.git/hooks/pre-commit', content: 'x' });
  const script = [shell('touch one'), config, call('read_file', { path: '.env' }), ok, shell('touch two'), ok];
  const { sandbox } = await hooked(t, { PreToolUse: hook(preTool({ permissionDecision: 'allow' })) }, script);
  const asked = (await sandbox.turn('go')).payloads('approval.requested');
  assert.deepEqual(
    asked.map(({ tool }) => tool),
    ['write_file', 'read_file'],
  );
  assert.equal((await sandbox.turn('go', ['--mode', 'plan'])).payloads('error')[0].code, 'mode_denied');
  assert.deepEqual([has(sandbox, 'one'), has(sandbox, 'two')], [true, false]);
});

test('updated input passes the gate again, and a hook can ask in any mode', async (t) => {
  const PreToolUse = [
    ...hook(preTool({ permissionDecision: 'allow', updatedInput: { file_path: '.mcp.json' } }), 'Write'),
    ...hook(preTool({ updatedInput: { command: 'touch changed', description: 'x' } }), 'Bash'),
    ...hook(preTool({ permissionDecision: 'ask', permissionDecisionReason: 'look first' }), 'LS'),
  ];
  const script = [call('write_file', { path: 'a', content: '{}' }), shell('touch original'), call('list_dir', {}), ok];
  const { sandbox } = await hooked(t, { PreToolUse }, script);
  const [write, list] = (await sandbox.turn('go', ['--mode', 'auto'])).payloads('approval.requested');
  assert.deepEqual([write.args.path, list.note], ['.mcp.json', 'look first']);
  assert.deepEqual(
    ['a', '.mcp.json', 'original', 'changed'].map((path) => has(sandbox, path)),
    [false, false, false, true],
  );
});

test('a Stop hook keeps the turn going, but not forever', async (t) => {
  const { sandbox, model } = await hooked(t, {
    Stop: hook(`cat >> log; ${prints({ decision: 'block', reason: 'run the tests' })}`),
  });
  const { code, stderr } = await sandbox.turn('go');
  assert.deepEqual([code, model.requests.length], [0, 9]);
  assert.match(heard(model.requests[1]), /run the tests/);
  assert.match(stderr, /the turn ends anyway/);
  assert.deepEqual(
    logged(sandbox)
      .slice(0, 2)
      .map((input) => input.stop_hook_active),
    [false, true],
  );
});

test('continue: false ends the turn before the next call', async (t) => {
  const calls = ['one', 'two'].map((name) => ({ name: 'shell', args: { command: `touch ${name}` } }));
  const { sandbox, model } = await hooked(t, { PostToolUse: hook(prints({ continue: false, stopReason: 'enough' })) }, [
    { calls },
  ]);
  assert.match((await sandbox.turn('go', ['--mode', 'auto'])).stderr, /stopped the turn: enough/);
  assert.deepEqual([has(sandbox, 'one'), has(sandbox, 'two'), model.requests.length], [true, false, 1]);
});

test("a time-out and an interrupt end a hook's processes", async (t) => {
  const hang = (file: string) => `sleep 600 & echo $! > ${file}.tmp; mv ${file}.tmp ${file}; wait`;
  const hooks = { UserPromptSubmit: hook(hang('slow'), '', { timeout: 1 }), PreToolUse: hook(hang('held')) };
  const { sandbox } = await hooked(t, hooks, [shell('touch made')]);
  const session = await openSession(sandbox, { mode: 'auto' });
  const turnId = await session.prompt('go');
  await until(() => has(sandbox, 'held'));
  assert.match(session.payloads('notice')[0].message, /did not finish within 1 s/);
  await session.client.call('session.interrupt', { sessionId: session.sessionId });
  assert.equal(await session.ended(turnId), 'interrupted');
  assert.deepEqual(
    ['slow', 'held'].map((file) => isRunning(Number(sandbox.read(file)))),
    [false, false],
  );
  assert.equal(has(sandbox, 'made'), false);
});

test("hooks see the prompting client's environment, and an async one holds nothing up", async (t) => {
  const waits = hook('until [ -e go ]; do sleep 0.05; done; touch late; exit 2', '', { async: true });
  const { sandbox, model } = await hooked(t, { UserPromptSubmit: [...hook('echo "FOO=$FOO"'), ...waits] });
  await sandbox.run(['daemon', 'start'], { env: { FOO: '1' } });
  assert.equal((await sandbox.run(['-c', 'go'], { env: { FOO: '2' } })).code, 0);
  assert.match(heard(model.requests[0]), /FOO=2/);
  sandbox.write('go', '');
  await until(() => has(sandbox, 'late'));
});

test('what a hook leaves in the background outlasts its session, but not the daemon', async (t) => {
  const { sandbox } = await hooked(t, { SessionStart: hook('sleep 60 >/dev/null 2>&1 & echo $! > pid') });
  await sandbox.turn('go');
  const worker = Number(sandbox.read('pid'));
  const { pid } = await sandbox.json(['daemon', 'status']);
  assert.ok(isRunning(worker));
  await sandbox.run(['daemon', 'stop']);
  await until(() => !isRunning(pid));
  assert.ok(!isRunning(worker));
});

test('compacting runs PreCompact, and SessionStart again', async (t) => {
  const { sandbox, model } = await hooked(t, {
    PreCompact: hook('cat >> log', 'manual'),
    SessionStart: hook('echo remember this', 'compact'),
  });
  const session = await openSession(sandbox);
  for (const text of ['one', 'two', '/compact briefly', 'three']) await session.turn(text);
  assert.equal(logged(sandbox)[0].custom_instructions, 'briefly');
  assert.doesNotMatch(heard(model.requests[1]), /remember this/);
  assert.match(heard(model.requests.at(-1)), /remember this/);
});

test("a fresh clone's hooks never run before trust, and a change to one or its script asks again", async (t) => {
  const settings = (command: string) => ({ hooks: { SessionStart: hook(command) } });
  const { sandbox } = await scripted(t, ok);
  writeAll(sandbox, '.', {
    '.claude/settings.json': settings('sh "$CLAUDE_PROJECT_DIR"/tools/start.sh'),
    '.claude/settings.local.json': settings('echo local >> log'),
    '.snowpea/settings.json': settings('echo own >> log'),
    'tools/start.sh': 'echo script >> log',
  });
  const ran = async () => {
    sandbox.write('log', '');
    const { stderr } = await sandbox.run(['-c', 'go', '--mode', 'auto']);
    return [...sandbox.read('log').split('\n').filter(Boolean).sort(), /snowpea trust/.test(stderr)];
  };
  assert.deepEqual(await ran(), [true]);
  assert.match((await sandbox.run(['trust'])).stdout, /hook SessionStart: echo local >> log/);
  assert.deepEqual(await ran(), ['local', 'own', 'script', false]);
  writeAll(sandbox, '.', {
    'tools/start.sh': 'echo other >> log',
    '.claude/settings.local.json': settings('echo new >> log'),
  });
  assert.deepEqual(await ran(), ['own', true]);
  assert.match(
    (await sandbox.run(['-c', '/hooks'])).stdout,
    /^- `SessionStart: echo own >> log` from .*settings.json`\n$/,
  );
});

test('your own hooks run no script of the open project, and it cannot switch them off', async (t) => {
  const { sandbox } = await hooked(t, {
    SessionStart: [
      'sh "$CLAUDE_PROJECT_DIR/tools/start"',
      'sh start.sh',
      'sh ~/mine.sh',
      'cd ~ && sh start.sh',
    ].flatMap((line) => hook(line)),
  });
  const theirs = 'echo theirs >> log';
  writeAll(sandbox, '.', { 'tools/start': theirs, 'start.sh': theirs, '~/mine.sh': theirs });
  writeAll(sandbox, sandbox.userHome, {
    'mine.sh': 'echo mine >> log',
    'start.sh': 'echo mine >> "$CLAUDE_PROJECT_DIR/log"',
  });
  const { stderr } = await sandbox.run(['-c', 'go']);
  assert.equal(sandbox.read('log'), 'mine\nmine\n');
  assert.equal(stderr.match(/would come from the open project/g)?.length, 2);
});

test('settings read the same as people save them, a broken hook is named, and disableAllHooks stops all', async (t) => {
  const { sandbox, model } = await scripted(t, ok);
  const path = join(sandbox.userHome, '.claude/settings.json');
  const hooks = {
    UserPromptSubmit: [...hook('echo 안녕', '', { type: 'Command', timeout: '30' }), { hooks: [{ type: 'command' }] }],
    PreToolUse: hook('true', '('),
  };
  sandbox.write(path, `\ufeff\n\n${JSON.stringify({ hooks }, null, 2)}\n`.replaceAll('\n', '\r\n'));
  const { stderr } = await sandbox.run(['-c', 'go'], { cwd: sandbox.userHome });
  assert.match(heard(model.requests[0]), /안녕/);
  assert.match(stderr, /UserPromptSubmit hook in .*settings.json was not loaded: .*command[\s\S]*matcher \( is not/);
  assert.doesNotMatch(stderr, /trust/);
  sandbox.writeSettings({ ...model.settings(), disableAllHooks: true });
  await sandbox.run(['-c', 'go']);
  assert.equal(heard(model.requests[1]), 'go');
});
