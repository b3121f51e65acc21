import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { describeFailure } from '../../../protocol/errors.ts';
import { createLocalBackend } from '../../backends/local.ts';
import type { Place } from '../../commands/command.ts';
import { expandPluginRoot, makeDataFolder, pluginVariables } from '../plugins.ts';
import { fillShellLine } from '../shell-text.ts';
import type { Hook } from './hook-files.ts';

export interface HookRun {
  hook: Hook;
  /** Null when it did not exit by itself; `stderr` then says why. */
  code: number | null;
  stdout: string;
  stderr: string;
}

const DEFAULT_TIMEOUT_SEC = 600;
const MAX_OUTPUT_CHARS = 16 * 1024 * 1024;
/** A hook may leave a child behind that keeps its output open, such as a sound being played. */
const LAST_OUTPUT_MS = 100;
const PLUGIN_ROOT = /\$\{?(?:CLAUDE|SNOWPEA)_PLUGIN_ROOT\b\}?/;

/** Runs on the daemon's machine, in the environment of the client whose turn it is. Never throws. */
export async function runHook(
  hook: Hook,
  input: Record<string, unknown>,
  place: Place,
  signal: AbortSignal,
): Promise<HookRun> {
  const failed = (reason: string): HookRun => ({ hook, code: null, stdout: '', stderr: reason });
  try {
    const child = await createLocalBackend(() => place.env).spawn({
      command: commandOf(hook, place.workdir),
      cwd: place.workdir,
      env: variablesFor(hook, input, place),
      input: `${JSON.stringify(input)}\n`,
    });
    const [stdout, stderr] = [collect(child.stdout), collect(child.stderr as Readable)];
    const seconds = hook.timeout ?? DEFAULT_TIMEOUT_SEC;
    const waiting = new AbortController();
    const limit = delay(seconds * 1000, undefined, { signal: waiting.signal }).catch(() => {});
    const giveUp = (): void => waiting.abort();
    signal.addEventListener('abort', giveUp);
    const exit = signal.aborted ? undefined : await Promise.race([child.exited, limit]);
    signal.removeEventListener('abort', giveUp);
    giveUp();
    if (!exit) {
      await child.stop();
      return failed(`it did not finish within ${seconds} s`);
    }
    await Promise.race([Promise.all([stdout.closed, stderr.closed]), delay(LAST_OUTPUT_MS)]);
    place.core.leftovers.keep(child);
    return exit.signal
      ? failed(`it was ended by ${exit.signal}`)
      : { hook, code: exit.code, stdout: stdout.text, stderr: stderr.text };
  } catch (error) {
    return failed(describeFailure(error).message);
  }
}

function commandOf({ command, args, plugin }: Hook, workdir: string): string | string[] {
  if (!args) return plugin ? fillShellLine(command, PLUGIN_ROOT, () => [plugin.root]) : command;
  return [command, ...args]
    .map((word) => (plugin ? expandPluginRoot(word, plugin.root) : word))
    .map((word) => word.replace(/\$\{?CLAUDE_PROJECT_DIR\b\}?/g, () => workdir));
}

function variablesFor(
  { plugin }: Hook,
  input: Record<string, unknown>,
  { core, workdir }: Place,
): Record<string, string> {
  const common = {
    CLAUDE_PROJECT_DIR: workdir,
    SNOWPEA_HOME: core.home,
    SNOWPEA_TOOL_NAME: String(input.snowpea_tool_name ?? ''),
  };
  if (!plugin) return common;
  makeDataFolder(plugin.name, core.home);
  return { ...common, ...pluginVariables(plugin, core.home) };
}

function collect(stream: Readable): { text: string; closed: Promise<unknown> } {
  const output = { text: '', closed: new Promise((end) => stream.once('close', end).on('error', end)) };
  stream.setEncoding('utf8').on('data', (text: string) => {
    if (output.text.length < MAX_OUTPUT_CHARS) output.text += text;
  });
  return output;
}
