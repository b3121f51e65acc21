import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type ModelServer, startModelServer } from '../../fixtures/model-server/index.ts';
import type { StepSource } from '../../fixtures/model-server/script.ts';
import type { Contestant } from './contestant.ts';
import type { Installation } from './install.ts';
import { cpuSeconds, kill, memoryMegabytes, processesWithHome } from './processes.ts';
import { sum } from './statistics.ts';

const RUN_TIMEOUT_MS = 90_000;

/** Forking the bench takes milliseconds, so a shell is started first, and becomes the program when the clock starts. */
const HELD_SHELL = 'echo; read go; exec "$@" </dev/null';

/** One contestant with its own scratch home, project, cleared environment and model server. */
export class Seat {
  /** Answers the requests that offer tools. Others, such as one for a title, get a short text. */
  script: StepSource = () => ({ text: 'Ready.' });
  readonly home: string;
  readonly project: string;
  readonly executable: string;
  readonly env: Record<string, string>;

  static async open(
    contestant: Contestant,
    installation: Installation,
    folder: string,
    window?: number,
  ): Promise<Seat> {
    const model = await startModelServer(
      undefined,
      (request) => {
        // The list's length numbers the replies; its contents would only weigh on the bench's memory.
        model.requests.fill(request);
        return request.toolNames.length > 0 ? seat.script(request) : { text: 'A title' };
      },
      { window },
    );
    const seat: Seat = new Seat(contestant, installation, folder, model);
    return seat;
  }

  private constructor(
    readonly contestant: Contestant,
    readonly installation: Installation,
    folder: string,
    readonly model: ModelServer,
  ) {
    this.home = join(folder, 'home');
    this.project = join(folder, 'project');
    this.executable = contestant.executable(installation.nodeModules);
    const { files, env } = contestant.configure(model, this.project);
    const TMPDIR = join(folder, 'tmp');
    const PATH = `${dirname(installation.node)}:/usr/local/bin:/usr/bin:/bin`;
    const terminal = { TERM: 'xterm-256color', COLORTERM: 'truecolor', LANG: 'C.UTF-8', SHELL: '/bin/bash' };
    this.env = { HOME: this.home, TMPDIR, PATH, ...terminal, ...env };
    for (const path of [this.home, this.project, TMPDIR]) mkdirSync(path, { recursive: true });
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.home, path)), { recursive: true, mode: 0o700 });
      const text = typeof content === 'string' ? content : JSON.stringify(content);
      writeFileSync(join(this.home, path), text, { mode: 0o600 });
    }
    execFileSync('git', ['init', '--quiet'], { cwd: this.project, env: this.env, stdio: 'ignore' });
  }

  /** Times a run from its start until it has exited and closed its pipes. Throws unless it succeeds. */
  async run(args: string[], executable = this.executable): Promise<{ ms: number; stdout: string }> {
    const options = { cwd: this.project, env: this.env, timeout: RUN_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
    const child = spawn('/bin/sh', ['-c', HELD_SHELL, 'sh', executable, ...args], options);
    await once(child.stdout, 'data');
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk) => stdout.push(chunk));
    child.stderr.on('data', (chunk) => stderr.push(chunk));
    const startedAt = performance.now();
    child.stdin.write('\n');
    const [code, signal] = await once(child, 'close');
    const ms = performance.now() - startedAt;
    if (code !== 0)
      throw new Error(`ended with ${code ?? signal}: ${Buffer.concat(stderr).toString().trim().slice(-400)}`);
    return { ms, stdout: Buffer.concat(stdout).toString() };
  }

  /** One headless turn, which must print `expected`. Returns its time. */
  async turn(expected: string, args: string[] = []): Promise<number> {
    const { ms, stdout } = await this.run([...args, ...this.contestant.headless('Go on')]);
    if (!stdout.includes(expected)) throw new Error(`printed no "${expected}": ${stdout.slice(-200)}`);
    return ms;
  }

  processes(): number[] {
    return processesWithHome(this.home);
  }

  cpuSeconds(): number {
    return sum(this.processes().map(cpuSeconds));
  }

  memoryMegabytes(): number {
    return sum(this.processes().map(memoryMegabytes));
  }

  /** Waits, for at most three seconds, until its processes have stopped working. */
  async settle(quietMs = 300): Promise<void> {
    for (let waited = 0; waited < 3000 && this.processes().length > 0; waited += quietMs) {
      const before = this.cpuSeconds();
      await delay(quietMs);
      if (this.cpuSeconds() - before < quietMs / 20_000) return;
    }
  }

  /** Leaves no process running: the daemon is asked to stop, and what remains is killed. */
  async stop(): Promise<void> {
    const { stopDaemon } = this.contestant;
    if (stopDaemon && this.processes().length > 0) await this.run(stopDaemon).catch(() => {});
    for (let left = this.processes(); left.length > 0; left = this.processes()) {
      for (const pid of left) kill(pid);
      await delay(10);
    }
  }
}
