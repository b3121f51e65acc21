import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import type { SeenRequest, Step } from '../../fixtures/model-server/script.ts';
import { openSession } from '../support/rpc.ts';
import { isRunning, type Sandbox, until } from '../support/sandbox.ts';
import { call, type ScriptedOptions, scripted } from '../support/scripted.ts';

type Move = Step | ((task: string, request: SeenRequest) => Step | Promise<Step>);
/** What an agent whose task matches does, request by request. The first match counts. */
export type Cast = [RegExp, ...Move[]][];

export const AUTO = ['--mode', 'auto'];
export const report = (args: object) => call('report', args);
export const write = (path: string, content: string) => call('write_file', { path, content });
export const done = (summary = 'Done.') => report({ status: 'done', summary });
export const taskOf = ({ messages }: SeenRequest) => messages[0]?.text ?? '';

/** A committed repository and a model that plays `cast`. Tests may change the cast between turns. */
export async function project(t: TestContext, cast: Cast, options: ScriptedOptions = {}) {
  const { sandbox, model } = await scripted(
    t,
    (request) => {
      const [, ...moves] = cast.find(([pattern]) => pattern.test(taskOf(request))) ?? [];
      const move = moves[request.messages.filter(({ role }) => role === 'assistant').length] ?? { text: 'Finished.' };
      return typeof move === 'function' ? move(taskOf(request), request) : move;
    },
    { files: { 'README.md': 'A project.\n' }, ...options },
  );
  sandbox.env.GIT_CONFIG_NOSYSTEM = '1';
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: sandbox.project, env: sandbox.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  sandbox.write(join(sandbox.userHome, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'Start');
  /** The first request of each agent whose task matches. */
  const started = (pattern: RegExp) =>
    model.requests.filter(
      (request) => pattern.test(taskOf(request)) && request.messages.every(({ role }) => role === 'user'),
    );
  const exists = (path: string) => existsSync(join(sandbox.project, path));
  return { sandbox, model, git, started, exists };
}

export const said = (payloads: (kind: string) => any[]) =>
  payloads('message.done')
    .map(({ text }) => text)
    .join('\n');

/** A shell line that announces its process, then hangs. */
export const hang = ({ root }: Sandbox) => `echo $$ | tee ${root}/pid; exec sleep 600`;

/** Starts `line`, interrupts it once `hang` runs, and checks that the process went with the turn. */
export async function interruptAtHang(sandbox: Sandbox, line: string) {
  const file = join(sandbox.root, 'pid');
  sandbox.write(file, '');
  const session = await openSession(sandbox, { mode: 'auto' });
  const turnId = await session.prompt(line);
  const pid = await until(() => Number(readFileSync(file, 'utf8')), 'the command to start');
  await session.client.call('session.interrupt', { sessionId: session.sessionId, reason: 'interrupted' });
  assert.equal(await session.ended(turnId), 'interrupted');
  assert.equal(isRunning(pid), false);
  return session;
}
