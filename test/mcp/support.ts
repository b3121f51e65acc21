import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';
import type { SeenRequest } from '../../fixtures/model-server/index.ts';
import { type Sandbox, until } from '../support/sandbox.ts';
import { call, type ScriptedOptions, scripted } from '../support/scripted.ts';

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const fixture = (name: string) => fromRoot(`fixtures/mcp/${name}`);
export const realServer = (name: string) => fromRoot(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

/** A prompt that makes the model of `obedient` call one tool. */
export const ask = (name: string, args: object = {}) => `CALL ${name} ${JSON.stringify(args)}`;

function obey({ messages }: SeenRequest) {
  const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role !== 'user') + 1);
  const [, name, args] = sinceReply.map(({ text }) => /CALL (\S+) (.*)/.exec(text)).findLast(Boolean) ?? [];
  return name ? call(name, JSON.parse(args!)) : { text: 'Done.' };
}

export async function obedient(t: TestContext, options?: ScriptedOptions) {
  const { sandbox, model } = await scripted(t, obey, options);
  return {
    sandbox,
    model,
    /** Runs `snowpea mcp …`, which must succeed, and returns what it printed. */
    async mcp(...args: string[]) {
      const { code, stdout, stderr } = await sandbox.run(['mcp', ...args]);
      assert.equal(code, 0, stderr);
      return stdout;
    },
    /** The result of one call in auto mode. */
    async result(name: string, args: object = {}, env?: Record<string, string>) {
      return (await sandbox.turn(ask(name, args), ['--mode', 'auto'], { env })).payloads('tool.result')[0];
    },
    offered: () => model.requests.at(-1)!.toolNames.filter((name) => name.startsWith('mcp_')),
    declare: (mcpServers: object) => sandbox.write(join(sandbox.home, '.mcp.json'), JSON.stringify({ mcpServers })),
  };
}

/** An entry for the hand-written server, and what that server has seen. With a list, it offers those tools. */
export function unruly(sandbox: Sandbox, name: string, manner: string | object[] = '') {
  const path = join(sandbox.root, `${name}.journal`);
  if (Array.isArray(manner)) sandbox.write(`${path}.json`, JSON.stringify(manner));
  const args = [fixture('unruly-server.js'), path, Array.isArray(manner) ? `${path}.json` : manner];
  const seen = (method: string) =>
    (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [])
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.method === method);
  return { entry: { command: process.execPath, args }, seen, release: () => sandbox.write(`${path}.go`, '') };
}

/** The real server-everything on 127.0.0.1. */
export async function everythingOverHttp(t: TestContext, transport: 'streamableHttp' | 'sse', port = '0') {
  const child = spawn(process.execPath, ['-r', fixture('loopback-only.cjs'), realServer('everything'), transport], {
    env: { PORT: port },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => void child.kill('SIGKILL'));
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  const bound = (await until(() => /PORT (\d+)\n/.exec(printed)))[1]!;
  return { child, port: bound, url: `http://127.0.0.1:${bound}/${transport === 'sse' ? 'sse' : 'mcp'}` };
}
