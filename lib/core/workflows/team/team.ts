// /team <n> <task>: n workers, each in a git worktree, merged as they finish.
import * as z from 'zod/mini';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { plural } from '../../../protocol/plural.ts';
import type { TeamRun, TeamTask } from '../../../protocol/team-runs.ts';
import { code, list } from '../../commands/markdown.ts';
import { consult } from '../agents.ts';
import { stepFields, steps, text } from '../plan.ts';
import { failure, type Run } from '../run.ts';
import { Lead } from './lead.ts';
import { planPrompt } from './prompts.ts';
import { liveRuns, newTeamId, runSaver } from './records.ts';
import { openRepository, type Repository, WORKTREES } from './repository.ts';

const MAX_WORKERS = 16;
const MAX_TASKS = 32;

const plannedTask = z.object({ ...stepFields, task: text(8000).check(z.describe('Complete instructions')) });
type PlannedTask = z.infer<typeof plannedTask>;

export async function team(args: string, run: Run): Promise<void> {
  const [, count, task = ''] = /^(\d+)\s+(.+)$/s.exec(args) ?? [];
  const workers = Number(count);
  if (!(workers >= 1 && workers <= MAX_WORKERS)) {
    const usage = `Usage: /team <n> <task>, with n from 1 to ${MAX_WORKERS}; or /team create|use|list|delete`;
    throw new SnowpeaError('invalid_params', usage);
  }
  const teamId = newTeamId();
  const repository = await openRepository(run, teamId);
  const git = `make worktrees in ${WORKTREES}, commit for the workers and merge into ${repository.branchName}`;
  await run.permit({
    tool: 'team',
    permission: 'exec',
    args: { git, hooks: "the repository's git hooks will run" },
    effects: [],
  });
  const planned = await plan(run, task, workers);
  const { workdir } = run.session;
  const record: TeamRun = {
    teamId,
    state: 'running',
    task,
    workdir,
    workers,
    worktrees: [],
    tasks: planned.map(queued),
  };
  const save = await runSaver(run.session, record);
  const instructions = new Map(planned.map(({ id, task }) => [id, task]));
  const lead = new Lead({ run, repository, record, save, instructions });
  const unmerged = (): number => record.tasks.filter(({ status }) => status !== 'merged').length;

  run.say(`Team ${teamId}, ${plural(workers, 'worker')}:\n\n${list(planned.map(({ id, title }) => `${id} ${title}`))}`);
  liveRuns.add(teamId);
  try {
    save();
    await repository.prepare();
    await lead.finishAll();
  } finally {
    await repository.close().finally(() => liveRuns.delete(teamId));
    record.state = unmerged() === 0 ? 'done' : run.signal.aborted ? 'interrupted' : 'failed';
    save();
    run.conclude(summary(record, repository, lead.kept));
  }
  if (unmerged() === 0) return;
  const were = unmerged() === 1 ? 'was' : 'were';
  throw failure(`${unmerged()} of ${plural(planned.length, 'task')} ${were} not merged. See \`snowpea team status\`.`);
}

async function plan(run: Run, task: string, workers: number): Promise<PlannedTask[]> {
  const planned = await consult(run, {
    agent: 'architect',
    title: 'Plan the tasks',
    task: planPrompt(task, workers, MAX_TASKS),
    report: { description: 'Hand in the plan.', schema: z.object({ tasks: steps(plannedTask, MAX_TASKS) }) },
  });
  if ('answer' in planned) return planned.answer.tasks;
  throw failure(`The planner gave no usable plan (${planned.problem}). Nothing was changed; try a more exact task.`);
}

const queued = ({ id, title, depends_on }: PlannedTask): TeamTask => ({
  taskId: id,
  title,
  status: 'queued',
  agentN: null,
  retries: 0,
  branch: null,
  dependsOn: depends_on,
  note: '',
  conflictHunks: '',
  conflictSummary: '',
});

function summary({ tasks }: TeamRun, { branchName }: Repository, kept: string[]): string {
  const merged = tasks.filter(({ status }) => status === 'merged').length;
  const lines = tasks.map(({ taskId, title, status, note }) =>
    `${status === 'merged' ? '✓' : '✗'} ${taskId} ${title}: ${note || 'Not started.'}`.replace(/\s+/g, ' '),
  );
  const heading = `Merged ${merged} of ${plural(tasks.length, 'task')} into ${code(branchName)}.`;
  return [heading, list(lines), ...(kept.length > 0 ? ['Kept:', list(kept)] : [])].join('\n\n');
}
