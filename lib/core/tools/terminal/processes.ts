import { clip, linesThatFit } from '../bounds.ts';
import type { ToolContext } from '../tool.ts';
import { describeExit, type Job, within } from './job.ts';

const COMMAND_CHARS = 200;
const SIGNAL_WAIT_MS = 500;

function summary(job: Job, context: ToolContext): string {
  const ended = job.exit ? describeExit(job.exit) : 'Ended';
  return `${job.running ? 'Running' : ended}: ${clip(context.mask(job.command).replaceAll('\n', ' '), COMMAND_CHARS)}`;
}

export function listProcesses(args: { allSessions?: boolean }, context: ToolContext): string {
  const own = [...context.workspace.jobs]
    .reverse()
    .sort(([, a], [, b]) => Number(b.running) - Number(a.running))
    .map(([id, job]) => {
      const details = [job.output.whereSaved(), job.output.recent()].filter(Boolean).join('\n');
      return `${id} ${summary(job, context)}\n${details.replace(/^/gm, '  ')}`;
    });
  const others = args.allSessions ? context.workspace.jobsOfOtherSessions().filter((job) => job.running) : [];
  const entries = [...own, ...others.map((job) => `(another session) ${summary(job, context)}`)];
  if (entries.length === 0) return '[No background commands.]';
  const shown = linesThatFit(entries, context.maxOutputChars);
  return [...shown, ...(shown.length < entries.length ? [`[${entries.length - shown.length} more.]`] : [])].join('\n');
}

export async function killProcess(
  { id, signal }: { id: string; signal: 'TERM' | 'KILL' | 'INT' | 'HUP' },
  context: ToolContext,
): Promise<string> {
  const job = context.workspace.jobs.get(id);
  if (!job) throw new Error(`This session has no background command "${clip(id, 40)}". process_list shows the ids.`);
  if (!job.running) return `${id} had already ended.`;
  if (signal !== 'TERM') await job.process.signal(`SIG${signal}`);
  if (signal === 'TERM' || signal === 'KILL') await job.stop();
  else if (await within(job.process.exited, SIGNAL_WAIT_MS, context.signal)) await job.settle();
  return job.running ? `Sent SIG${signal} to ${id}. It is still running.` : `Stopped ${id}.`;
}
