import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import type { TestContext } from 'node:test';
import { spawn } from '@lydell/node-pty';
import { type Script, startModelServer } from '../../fixtures/model-server/index.ts';
import { createEmulator, type EmulatorOptions } from './emulator.ts';
import { createSandbox, executable, type Sandbox, until } from './sandbox.ts';

export const KEYS = {
  enter: '\r',
  tab: '\t',
  shiftTab: '\x1b[Z',
  /** As the kitty protocol sends it, so that it cannot merge with the next key. */
  escape: '\x1b[27u',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  pageUp: '\x1b[5~',
  pageDown: '\x1b[6~',
  f1: '\x1bOP',
};
export const ctrl = (letter: string) => String.fromCharCode(letter.toUpperCase().charCodeAt(0) - 64);
export const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

export interface TerminalOptions extends EmulatorOptions {
  args?: string[];
  env?: Record<string, string | undefined>;
  /** Runs instead of snowpea, which it can start as `"$NODE" "$SNOWPEA"`. */
  command?: string[];
}

/** Runs the real executable in a pseudo-terminal that an emulator displays. */
export function openTerminal(t: Pick<TestContext, 'after'>, sandbox: Sandbox, options: TerminalOptions = {}) {
  const emulator = createEmulator(options);
  const { term } = emulator;
  const [program, ...args] = options.command ?? [process.execPath, executable, ...(options.args ?? [])];
  const env = {
    ...sandbox.env,
    // The status row then calls the project ~/project, wherever temporary files go.
    HOME: sandbox.root,
    SNOWPEA_HOME: sandbox.home,
    TERM: 'xterm-256color',
    NODE: process.execPath,
    SNOWPEA: executable,
    ...options.env,
  };
  const child = spawn(program!, args, { cols: term.cols, rows: term.rows, cwd: sandbox.project, env, name: env.TERM });
  let output = '';
  let unparsed = 0;
  let exitCode: number | undefined;
  child.onData((bytes) => {
    output += bytes;
    unparsed++;
    term.write(bytes, () => unparsed--);
  });
  child.onExit((exit) => (exitCode = exit.exitCode));
  term.onData((reply) => exitCode === undefined && child.write(reply));
  t.after(() => exitCode === undefined && child.kill('SIGKILL'));

  const betweenFrames = () => unparsed === 0 && !term.modes.synchronizedOutputMode;
  const has = (text: string, wanted: string | RegExp) =>
    typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text);

  /** Waits for a whole frame of which `check` holds; a failure shows the screen. */
  async function when(check: () => unknown, what = String(check)) {
    await until(() => betweenFrames() && check(), what, 20_000).catch((error) => {
      throw new Error(`${error.message}\n${emulator.screen()}`);
    });
  }
  const sees = (wanted: string | RegExp) => when(() => has(emulator.screen(), wanted), String(wanted));
  const stopsSeeing = (wanted: string | RegExp) => when(() => !has(emulator.screen(), wanted), `the end of ${wanted}`);

  return {
    ...emulator,
    pid: child.pid,
    /** Every byte that the program has written. */
    output: () => output,
    press: (...keys: string[]) => child.write(keys.join('')),
    when,
    sees,
    stopsSeeing,
    ready: () => sees(' mode on'),
    /** Waits until `wanted` shows and no turn runs. */
    async finishes(wanted: string | RegExp) {
      await sees(wanted);
      await stopsSeeing(/· ↓ \S+ tokens\)|Waiting for approval/);
    },
    resize(columns: number, rows: number) {
      term.resize(columns, rows);
      child.resize(columns, rows);
    },
    async exit() {
      await when(() => exitCode !== undefined, 'the program to exit');
      return exitCode;
    },
  };
}

export type Ui = ReturnType<typeof openTerminal>;

export interface UiOptions extends TerminalOptions {
  files?: Record<string, string>;
  settings?: object;
  /** The model's context window. */
  window?: number;
}

/** A sandbox, a scripted model, and the interface ready for its first prompt. */
export async function startUi(t: TestContext, script: Script = [], options: UiOptions = {}) {
  const sandbox = createSandbox(t, options.files);
  const model = await startModelServer(t, script, { window: options.window });
  sandbox.writeSettings({ ...model.settings(), ...options.settings });
  const ui = openTerminal(t, sandbox, options);
  if (!options.command) await ui.ready();
  return { ui, sandbox, model };
}

/** What differs from run to run, and what stands for it in a fixture. */
const VARYING: [RegExp, string][] = [
  [/^ *v[\d.]+ · [\s\S]*?ACCEPT$/m, '(version · model · directory · mode)'],
  [/v\d+\.\d+\.\d+/g, 'v0.0.0'],
  [/^[✢✳✶✻✽] (?:[A-Z][a-z]+ing…)/gm, '✢ Pondering…'],
  [/^[✳✶✻✽] (?!.* running · )/gm, '✢ '],
  [/\(\d+s · ↓ \S+ tokens\)/g, '(0s · ↓ 0 tokens)'],
  [/\S{6}… · \d{4}-\d\d-\d\d \d\d:\d\d/g, 'XXXXXX… · 2000-01-01 00:00'],
];

/** Compares `text` with fixtures/screens/<name>.txt. `UPDATE_SCREENS=1` rewrites the file instead. */
export function matchScreen(name: string, text: string) {
  const file = new URL(`../../fixtures/screens/${name}.txt`, import.meta.url);
  const stable = `${VARYING.reduce((result, [pattern, fixed]) => result.replace(pattern, fixed), text)}\n`;
  if (process.env.UPDATE_SCREENS) writeFileSync(file, stable);
  assert.equal(stable, readFileSync(file, 'utf8'));
}

/** The screen from the last row that holds `first`. */
export function screenFrom(ui: Ui, first: string) {
  const rows = ui.text().split('\n');
  return rows.slice(rows.findLastIndex((row) => row.includes(first))).join('\n');
}

export const count = (text: string, part: string) => text.split(part).length - 1;
