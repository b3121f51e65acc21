import type { TeamRun } from '../../protocol/team-runs.ts';
import { columns, oneLine } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const teamStatus: Subcommand = {
  name: 'team status',
  operands: '[teamId]',
  summary: "show the tasks of this project's latest /team run, or of the one named",
  async run({ daemon, workdir, operands: [teamId] }) {
    const run = await (await daemon()).call('team.status', { workdir, teamId });
    return { json: run, prose: () => (run ? describe(run) : 'No team has run here. /team <n> <task> starts one.') };
  },
};

function describe({ teamId, state, task, worktrees, tasks }: TeamRun): string {
  const rows = tasks.map(({ taskId, status, agentN, retries, branch, title }) => [
    taskId,
    status,
    `${agentN ?? '-'}`,
    `${retries}`,
    (status !== 'merged' && branch) || '-',
    title,
  ]);
  return [
    oneLine(`Team ${teamId} (${state}): ${task}`),
    columns([['TASK', 'STATUS', 'WORKER', 'RETRIES', 'BRANCH', 'TITLE'], ...rows]),
    ...tasks.filter(({ status }) => status === 'failed').map(({ taskId, note }) => oneLine(`${taskId}: ${note}`)),
    ...worktrees.map((folder) => oneLine(`Worktree: ${folder}`)),
  ].join('\n');
}
