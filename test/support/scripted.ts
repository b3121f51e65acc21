import type { TestContext } from 'node:test';
import { type ModelServerOptions, type Script, startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox } from './sandbox.ts';

export interface ScriptedOptions extends ModelServerOptions {
  files?: Record<string, string | Buffer>;
  vendor?: string;
  settings?: object;
}

/** A sandbox whose default vendor is a scripted model. */
export async function scripted(t: TestContext, script: Script, options: ScriptedOptions = {}) {
  const sandbox = createSandbox(t, options.files);
  const model = await startModelServer(t, script, options);
  sandbox.writeSettings({ ...model.settings(options.vendor), ...options.settings });
  return { sandbox, model };
}

export const call = (name: string, args: object) => ({ calls: [{ name, args }] });
export const shell = (command: string) => call('shell', { command });
