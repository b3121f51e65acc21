import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SeenRequest } from '../../fixtures/model-server/script.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** Replaces the default marketplaces, so that no test reaches GitHub. */
export const OFFLINE = { skills: { marketplaces: {} } };

export const skill = (fields: string, body = 'Do it.') => `---\n${fields}\n---\n${body}\n`;

/** Everything but the system prompt that the model was sent. */
export const heard = (request: SeenRequest | undefined) => request?.messages.map(({ text }) => text).join('\n') ?? '';

export const hook = (command: string, matcher?: string, fields = {}) => [
  { matcher, hooks: [{ type: 'command', command, ...fields }] },
];

export const prints = (answer: object) => `echo '${JSON.stringify(answer)}'`;

type Files = Record<string, string | object>;

export function writeAll(sandbox: Sandbox, folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    sandbox.write(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** Commits `files` to a repository beside the project, and returns its URL. */
export function commit(sandbox: Sandbox, name: string, files: Files) {
  const cwd = join(sandbox.root, name);
  writeAll(sandbox, cwd, files);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  for (const step of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Change']]) {
    execFileSync('git', step, { cwd, env: sandbox.env, stdio: 'ignore' });
  }
  return pathToFileURL(cwd).href;
}
