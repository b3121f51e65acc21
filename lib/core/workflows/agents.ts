// The two ways in which workflows use an agent: to find something out, and to change something.
import * as z from 'zod/mini';
import { type Assignment, delegateForReport } from '../agent/delegation/delegate.ts';
import type { Run } from './run.ts';

const READING_TOOLS = ['read_file', 'list_dir', 'glob', 'grep', 'git_status', 'git_diff', 'git_log'];

export interface Question<Answer> extends Pick<Assignment, 'agent' | 'title' | 'task'> {
  report: { description: string; schema: z.ZodMiniType<Answer> };
  /** It may also run commands, as far as its role and the gate allow. */
  runsCommands?: boolean;
}

/** The validated answer, or why there is none. An agent that gives none is replaced once. */
export async function consult<Answer>(
  { session, signal }: Run,
  { report, runsCommands, ...question }: Question<Answer>,
): Promise<{ answer: Answer } | { problem: string; modelFailed: boolean }> {
  const assignment = { ...question, anyRoster: true, tools: runsCommands ? undefined : READING_TOOLS };
  let outcome = await delegateForReport(session, assignment, report, signal);
  if (outcome.report === undefined) {
    const task = `${assignment.task}\n\nAn earlier attempt ended without a valid \`report\` call. Only that call counts.`;
    outcome = await delegateForReport(session, { ...assignment, task }, report, signal);
  }
  if (outcome.report !== undefined) return { answer: outcome.report };
  const modelFailed = outcome.code === 'provider_error' || outcome.code === 'not_configured';
  return { problem: outcome.ok ? 'it sent no valid report' : outcome.summary, modelFailed };
}

const workReport = {
  description: 'End your work with this call.',
  schema: z.object({
    status: z.enum(['done', 'blocked']).check(z.describe('done only if all of the task is done')),
    summary: z.string().check(z.describe('What you changed and how you checked it, or what blocks you')),
  }),
};

/** For work that no command checks: only the agent's own `done` makes it a success. */
export async function assign(
  { session, signal }: Run,
  assignment: Assignment,
): Promise<{ done: boolean; summary: string }> {
  const executor = { agent: 'executor', anyRoster: true, ...assignment };
  const { report, ok, summary } = await delegateForReport(session, executor, workReport, signal);
  if (report) return { done: report.status === 'done', summary: report.summary };
  return { done: false, summary: ok ? `It did not report the work as done. Its last words: ${summary}` : summary };
}
