import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hook, skill, writeAll } from '../extensions/support.ts';
import { ask, obedient, unruly } from './support.ts';

test("a plugin's tools answer to Claude Code's names in hooks, skills and agents", async (t) => {
  const { sandbox, model, mcp, result } = await obedient(t);
  const tools = [{ name: 'open' }, { name: 'lock.all' }];
  writeAll(sandbox, join(sandbox.home, 'plugins', 'kit'), {
    '.mcp.json': { door: unruly(sandbox, 'door', tools).entry },
    'hooks/hooks.json': {
      hooks: { PreToolUse: [...hook('cat >> log', 'mcp__plugin_kit_door__lock_all'), ...hook('touch task', 'Task')] },
    },
    'commands/enter.md': skill('allowed-tools: mcp__plugin_kit_door__open', '$ARGUMENTS'),
    'agents/porter.md': skill('tools: mcp__plugin_kit_door\ndisallowedTools: mcp__plugin_kit_door__lock_all'),
  });
  const lock = /mcp__door__lock_all_\w+/.exec(await mcp('test', 'door'))![0];
  const entered = async (tool: string) =>
    (await sandbox.turn(`/enter ${ask(tool)}`, ['--mode', 'auto'])).payloads('tool.result')[0].ok;
  assert.deepEqual([await entered('mcp__door__open'), await entered(lock)], [true, false]);
  const { tool_name, snowpea_tool_name } = JSON.parse(sandbox.read('log'));
  assert.deepEqual([tool_name, snowpea_tool_name], ['mcp__plugin_kit_door__lock_all', lock]);

  await result('delegate_task', { agent: 'porter', task: 'look' });
  assert.deepEqual(model.requests.at(-2)!.toolNames, ['mcp__door__open']);
  assert.ok(existsSync(join(sandbox.project, 'task')));
});

test('two plugins may bring servers of one name, and each is told its own folders', async (t) => {
  const { sandbox, mcp, result } = await obedient(t);
  for (const name of ['one', 'two']) {
    const db = { ...unruly(sandbox, name).entry, env: { STORE: `\${CLAUDE_PLUGIN_DATA}/db` } };
    writeAll(sandbox, join(sandbox.home, 'plugins', name), { '.mcp.json': { db } });
  }
  assert.match(await mcp('reload'), /\ndb +plugin:one +stdio +ready +7\nplugin_two_db +plugin:two +stdio +ready/);
  const { env } = JSON.parse((await result('mcp__plugin_two_db__about')).output);
  assert.deepEqual(
    [env.CLAUDE_PROJECT_DIR, env.CLAUDE_PLUGIN_ROOT, env.STORE],
    [sandbox.project, join(sandbox.home, 'plugins/two'), join(sandbox.home, 'plugin-data/two/db')],
  );
  assert.ok(existsSync(env.CLAUDE_PLUGIN_DATA));
});
