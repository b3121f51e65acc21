import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { systemCode } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import type { ProcessExit, ProcessRequest, RunningProcess } from './backend.ts';
import { openPipe } from './local-pipe.ts';
import { onPath } from './on-path.ts';
import { type Descendant, findDescendants, MARKER_VARIABLE } from './process-tree.ts';

/** How long a process has to leave after each signal. */
const PATIENCE_MS = 1000;
const markerPrefix = `${process.pid}-${Date.now().toString(36)}`;
let started = 0;

/** With `feed`, standard input stays open and carries that stream. */
export async function startProcess(
  request: ProcessRequest,
  sessionEnv: Environment,
  feed?: Readable,
): Promise<RunningProcess> {
  const { command, cwd, input, mergeOutput } = request;
  const marker = `${markerPrefix}-${++started}`;
  const env = { ...sessionEnv, ...request.env, PWD: cwd, [MARKER_VARIABLE]: marker };
  const [name = '', ...args] = typeof command === 'string' ? ['bash', '-c', command] : command;
  const program = findProgram(name, sessionEnv) ?? (typeof command === 'string' ? '/bin/sh' : undefined);
  if (!program) throw new Error(`${name} is not installed, or not on PATH.`);

  const pipe = mergeOutput ? openPipe() : undefined;
  const merging = mergeOutput && !pipe;
  let child: ChildProcess;
  try {
    child = spawn(merging ? '/bin/sh' : program, merging ? ['-c', 'exec "$0" "$@" 2>&1', program, ...args] : args, {
      cwd,
      env,
      // A session of its own: one group to signal, and no terminal to take keys from.
      detached: true,
      stdio: [
        input === undefined && !feed ? 'ignore' : 'pipe',
        pipe?.writer ?? 'pipe',
        pipe?.writer ?? (merging ? 'ignore' : 'pipe'),
      ],
    });
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
  } catch (error) {
    pipe?.reader.destroy();
    throw new Error(`Could not start ${name}: ${explainFailure(error, cwd)}`);
  } finally {
    if (pipe) closeSync(pipe.writer);
  }
  // A program may exit without reading its input.
  const stdin = child.stdin?.on('error', () => {});
  if (feed && stdin) feed.pipe(stdin);
  else stdin?.end(input);
  return control(child, child.pid, pipe?.reader ?? (child.stdout as Readable), marker);
}

function findProgram(name: string, env: Environment): string | undefined {
  return basename(name) === name ? (onPath(name, env) ?? onPath(name, { PATH: '/usr/bin:/bin' })) : name;
}

function explainFailure(error: unknown, cwd: string): string {
  if (systemCode(error) === 'E2BIG') return 'the command is too long. Write it to a file and run that.';
  if (systemCode(error) === 'ENOTDIR' || !existsSync(cwd)) return `there is no folder ${cwd}.`;
  return (error as Error).message;
}

function control(child: ChildProcess, leader: number, stdout: Readable, marker: string): RunningProcess {
  const exited = new Promise<ProcessExit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })));
  let known: Descendant[] = [];
  /** Once set, the numbers may belong to somebody else, and nothing is signalled again. */
  let gone = false;

  async function survivors(): Promise<Descendant[]> {
    if (!gone) known = await findDescendants(leader, marker, known);
    gone = known.length === 0;
    return known;
  }

  async function signal(name: NodeJS.Signals): Promise<void> {
    for (const { pid } of await survivors()) send(pid, name);
  }

  async function leaves(): Promise<boolean> {
    for (let waited = 0, pause = 2; waited < PATIENCE_MS; waited += pause, pause = Math.min(pause * 2, 100)) {
      if (gone) return true;
      await delay(pause);
      await survivors();
    }
    return gone;
  }

  return {
    stdout,
    stderr: child.stderr ?? undefined,
    exited,
    signal,
    async isAlive() {
      if (child.exitCode === null && child.signalCode === null) return true;
      // The usual end of a command, told without reading the process table.
      if (stdout.readableEnded && known.length === 0 && !send(-leader, 0)) return false;
      return (await survivors()).length > 0;
    },
    async stop() {
      await signal('SIGTERM');
      if (await leaves()) return;
      // The group at once, which also catches whatever is being forked right now.
      send(-leader, 'SIGKILL');
      await signal('SIGKILL');
      await leaves();
    },
  };
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
