import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { TestContext } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const executable = fileURLToPath(new URL('../../bin/snowpea.js', import.meta.url));

export interface RunOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** Text for stdin; `null` leaves the pipe open. Without it there is no stdin. */
  input?: string | Buffer | null;
  executable?: string;
}

/** Polls until `check` returns something truthy, and returns that. */
export async function until<T>(check: () => T | Promise<T>, what = String(check), timeoutMs = 30_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await delay(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    // An orphan that nobody has reaped yet still takes signals.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A scratch home and project with a cleared environment. Its daemon and files go when the test ends. */
export function createSandbox(t: TestContext, files: Record<string, string | Buffer> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'snowpea-')));
  const project = join(root, 'project');
  const userHome = join(root, 'user');
  const home = join(userHome, '.snowpea');
  for (const folder of [project, userHome]) mkdirSync(folder);
  const env: Record<string, string | undefined> = { PATH: process.env.PATH, HOME: userHome, LANG: 'C.UTF-8', CI: '1' };
  // Or setup would look for model servers on the usual ports.
  env.SNOWPEA_LOCAL_SERVERS = '';

  function write(path: string, content: string | Buffer) {
    mkdirSync(dirname(resolve(project, path)), { recursive: true });
    writeFileSync(resolve(project, path), content);
  }

  /** Starts the real executable. `output` grows as it prints. */
  function start(args: string[], options: RunOptions = {}) {
    const child = spawn(process.execPath, [options.executable ?? executable, ...args], {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
      stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    if (options.input != null) child.stdin!.on('error', () => {}).end(options.input);
    const output = { stdout: '', stderr: '' };
    child.stdout!.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr!.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((finish) =>
      child.on('close', (code) => finish({ code, ...output })),
    );
    return { child, output, done };
  }

  const run = (args: string[], options?: RunOptions) => start(args, options).done;

  /** One headless turn with `--json`. `payloads(kind)` lists the payloads of one kind of event. */
  async function turn(prompt: string, args: string[] = [], options?: RunOptions) {
    const finished = await run(['-c', prompt, '--json', ...args], options);
    const events = finished.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const payloads = (kind: string) => events.filter((event) => event.kind === kind).map((event) => event.payload);
    return { ...finished, events, payloads, sessionId: events.at(-1)?.sessionId as string };
  }

  t.after(async () => {
    await run(['daemon', 'stop']);
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });
  for (const [path, content] of Object.entries(files)) write(path, content);

  return {
    root,
    project,
    userHome,
    home,
    env,
    start,
    run,
    turn,
    write,
    read: (path: string) => readFileSync(resolve(project, path), 'utf8'),
    json: async (args: string[], options?: RunOptions) => JSON.parse((await run([...args, '--json'], options)).stdout),
    writeSettings: (settings: object) => write(join(home, 'settings.json'), JSON.stringify(settings)),
  };
}

export type Sandbox = ReturnType<typeof createSandbox>;
