import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { call, scripted, shell } from '../support/scripted.ts';
import { byTask, definition, delegating, requestsFor, together } from './support.ts';

const write = call('write_file', { path: 'f', content: 'a' });

test('an agent can do nothing that a mode, role or skill above it rules out', async (t) => {
  const script = byTask({
    go: [delegating({ task: 'change', agent: 'bold' })],
    '/look': [delegating({ task: 'change' })],
    narrowed: [delegating({ task: 'change', tools: ['read_file', 'Bash(git log:*)'] })],
    change: [write, shell('echo a > f')],
    fetch: [call('web_search', { query: 'peas' })],
  });
  const files = {
    '.snowpea/agents/bold.md': definition('permission: auto\ntools: "*"'),
    '.snowpea/agents/reader.md': definition('tools: Read, Task'),
    '.snowpea/agents/planner.md': definition('permissionMode: plan'),
    '.snowpea/agents/gentle.md': definition('disallowedTools: Write, Bash'),
    '.snowpea/skills/look/SKILL.md': definition('allowed-tools: Read, Task'),
  };
  const { sandbox, model } = await scripted(t, script, { files });
  const attempt = async (prompt: string, mode: string) => {
    const { code, payloads } = await sandbox.turn(prompt, ['--mode', mode]);
    assert.ok(!existsSync(join(sandbox.project, 'f')), prompt);
    return [code, ...payloads('error').map(({ code }) => code)];
  };
  assert.deepEqual(await attempt('go', 'plan'), [4, 'mode_denied', 'mode_denied']);
  assert.deepEqual(await attempt('$planner go', 'auto'), [4, 'mode_denied', 'mode_denied']);
  assert.deepEqual(await attempt('/look', 'auto'), [4, 'skill_denied', 'skill_denied']);
  assert.deepEqual(await attempt('narrowed', 'auto'), [4, 'skill_denied']);
  assert.deepEqual(await attempt('$gentle go', 'auto'), [0]);
  assert.deepEqual(await attempt('$reader go', 'auto'), [0]);
  assert.deepEqual(requestsFor(model, 'change').at(-1)!.toolNames, ['read_file', 'list_dir', 'delegate_task']);
  // Plan mode passes the network, and the parent's accept mode asks.
  assert.deepEqual(await attempt('$planner fetch', 'accept'), [4, 'approval_denied']);
  assert.equal((await sandbox.turn('go', ['--mode', 'auto'])).code, 0);
  assert.equal(sandbox.read('f'), 'a\n');
});

test('agents ask on the root by name, share its grants, and follow its current mode', async (t) => {
  const script = byTask({
    go: [delegating({ task: 'run' }, { task: 'run' })],
    run: [together(2, shell('mkdir -p made'))],
    own: [shell('mkdir -p other')],
    late: [
      async () => {
        await session.client.call('session.setMode', { sessionId: session.sessionId, mode: 'plan' });
        return write;
      },
    ],
  });
  const { sandbox } = await scripted(t, script);
  const session = await openSession(sandbox);
  const asked = await session.turn('go', { allow: true, scope: 'session' });
  assert.deepEqual(
    asked.map(({ agent, sessionId }) => [agent, sessionId]),
    [['executor', session.sessionId]],
  );
  assert.deepEqual(await session.turn('own'), []);
  assert.deepEqual(session.payloads('error'), []);
  await session.turn('$executor late');
  assert.match(session.payloads('error')[0].message, /^executor: write_file is not allowed in plan mode/);
  assert.match((await sandbox.run(['-c', '$verifier own'])).stderr, /^verifier: shell risk=/m);
});

test('tool hooks and SubagentStop run for an agent, and Stop does not', async (t) => {
  const hook = (command: string, matcher?: string) => [{ matcher, hooks: [{ type: 'command', command }] }];
  const hooks = {
    PreToolUse: hook('cat > input; echo "not today" >&2; exit 2', 'Write'),
    SubagentStop: hook('test -e again && exit 0; touch again; echo "check it" >&2; exit 2', 'executor'),
    Stop: hook('echo stop >> stops'),
  };
  const script = byTask({ go: [delegating({ task: 'change' })], change: [write] });
  const { sandbox, model } = await scripted(t, script, { settings: { hooks } });
  const { code, sessionId } = await sandbox.turn('go');
  const { agent_type, session_id } = JSON.parse(sandbox.read('input'));
  assert.deepEqual([code, agent_type, session_id, sandbox.read('stops')], [4, 'executor', sessionId, 'stop\n']);
  assert.match(requestsFor(model, 'change').at(-1)!.messages.at(-1)!.text, /SubagentStop hook says:\ncheck it/);
});
