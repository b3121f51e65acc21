import type { ProcessExit, ProcessRequest, RunningProcess } from '../../backends/backend.ts';
import type { ToolContext } from '../tool.ts';
import { Output } from './output.ts';

/** How often to look for children that run on with their output closed, whose end nothing announces. */
const WATCH_MS = 2000;
/** How long output may stay open after the exit before it is put down to a child that runs on. */
const DRAIN_MS = 100;

/** Nobody is there to page, edit or answer. */
const UNATTENDED = {
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  MANPAGER: 'cat',
  GH_PAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  SSH_ASKPASS_REQUIRE: 'never',
  DEBIAN_FRONTEND: 'noninteractive',
  PYTHONUNBUFFERED: '1',
};

/** Waits for `work`, but no longer than `ms`, and not past an abort. Says whether the work ended. */
export function within(work: Promise<unknown>, ms: number, signal?: AbortSignal): Promise<boolean> {
  if (signal?.aborted) return Promise.resolve(false);
  return new Promise((resolve) => {
    const finish = (ended: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      resolve(ended);
    };
    const giveUp = (): void => finish(false);
    const timer = setTimeout(giveUp, ms);
    signal?.addEventListener('abort', giveUp);
    void work.then(() => finish(true));
  });
}

export function describeExit({ code, signal }: ProcessExit): string {
  return signal ? `Ended by ${signal}` : `Exit code ${code}`;
}

/** A command with everything that it started, and their output. */
export class Job {
  readonly command: string;
  readonly output: Output;
  readonly process: RunningProcess;
  /** How the first process ended. */
  exit: ProcessExit | undefined;
  running = true;
  readonly #outputClosed: Promise<void>;
  #wake = (): void => {};

  static async start(request: ProcessRequest, context: ToolContext): Promise<Job> {
    context.signal.throwIfAborted();
    const process = await context.backend.spawn({
      ...request,
      env: { ...UNATTENDED, ...request.env },
      mergeOutput: true,
    });
    return new Job([request.command].flat().join(' '), process, new Output(context));
  }

  private constructor(command: string, process: RunningProcess, output: Output) {
    this.command = command;
    this.process = process;
    this.output = output;
    process.stdout.setEncoding('utf8').on('data', (chunk: string) => output.write(chunk));
    this.#outputClosed = new Promise((resolve) => {
      process.stdout.once('end', resolve).once('close', resolve).on('error', resolve);
    });
    void process.exited.then((exit) => {
      this.exit = exit;
    });
  }

  /** After the exit: collects the rest of the output, and finds out whether children run on. */
  async settle(): Promise<void> {
    await this.#drain();
    if (!(await this.process.isAlive())) await this.#finish();
  }

  /** Resolves when nothing of the command runs any more. */
  async watch(): Promise<void> {
    await this.process.exited;
    await this.#outputClosed;
    while (this.running && (await this.process.isAlive())) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, WATCH_MS).unref();
      });
    }
    await this.#finish();
  }

  async stop(): Promise<void> {
    if (!this.running) return;
    await this.process.stop();
    await within(this.process.exited, DRAIN_MS);
    await this.#finish();
  }

  async #drain(): Promise<void> {
    if (!this.process.stdout.readableEnded) await within(this.#outputClosed, DRAIN_MS);
  }

  async #finish(): Promise<void> {
    if (!this.running) return;
    await this.#drain();
    this.running = false;
    this.process.stdout.destroy();
    this.#wake();
    await this.output.end();
  }
}
