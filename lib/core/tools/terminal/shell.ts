import type { ProcessRequest } from '../../backends/backend.ts';
import type { ToolContext, ToolOutcome } from '../tool.ts';
import { describeExit, Job, within } from './job.ts';

const PROGRESS_MS = 100;
/** Long enough for a mistyped background command to fail in its own call. */
const BACKGROUND_START_MS = 200;
/** How long an interrupted command may delay its result. It is stopped either way. */
const INTERRUPT_MS = 200;

interface ShellArguments {
  command: string;
  cwd?: string;
  timeout: number;
  background?: boolean;
}

export async function runShell(args: ShellArguments, context: ToolContext): Promise<ToolOutcome> {
  const request = { command: args.command, cwd: args.cwd ? context.resolve(args.cwd) : context.workdir };
  if (!args.background) return (await runCommand(request, args.timeout, context)) || '[No output.]';
  const job = await Job.start(request, context);
  if (await within(job.process.exited, BACKGROUND_START_MS, context.signal)) await job.settle();
  return (await report(job, 'Running in the background', context)) || '[No output.]';
}

/** Runs a command to its end, its time limit or an interrupt. */
export async function runCommand(request: ProcessRequest, seconds: number, context: ToolContext): Promise<ToolOutcome> {
  const job = await Job.start(request, context);
  const endProgress = showProgress(job, context);
  const exited = await within(job.process.exited, seconds * 1000, context.signal);
  endProgress();
  if (exited) {
    await job.settle();
    return report(job, 'It left processes running in the background', context);
  }
  const interrupted = context.signal.aborted;
  const stopped = job.stop();
  if (!interrupted) await stopped;
  else if (!(await within(stopped, INTERRUPT_MS))) await keep(job, context);
  return {
    output: job.output.text(),
    error: interrupted ? 'Interrupted.' : `Timed out after ${seconds} s and was stopped.`,
  };
}

function showProgress(job: Job, context: ToolContext): () => void {
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      context.showProgress(job.output.recent());
    }, PROGRESS_MS);
  };
  job.process.stdout.on('data', schedule);
  return () => {
    job.process.stdout.off('data', schedule);
    clearTimeout(timer);
  };
}

async function keep(job: Job, context: ToolContext): Promise<string> {
  job.output.startLog();
  const id = context.workspace.track(job);
  await job.output.flush();
  return id;
}

async function report(job: Job, stillRunning: string, context: ToolContext): Promise<ToolOutcome> {
  const note = job.running ? `[${stillRunning} as ${await keep(job, context)}. ${job.output.whereSaved()}]` : '';
  const output = [job.output.text(), note].filter(Boolean).join('\n');
  return job.exit && job.exit.code !== 0 ? { output, error: `${describeExit(job.exit)}.` } : output;
}
