// Hands tasks to workers as they come free, and sees each through to its merge.
import { resolve } from 'node:path';
import { describeFailure } from '../../../protocol/errors.ts';
import { plural } from '../../../protocol/plural.ts';
import type { TeamRun, TeamTask } from '../../../protocol/team-runs.ts';
import { code } from '../../commands/markdown.ts';
import { clip } from '../../tools/bounds.ts';
import { assign } from '../agents.ts';
import { failure, type Run } from '../run.ts';
import { conflictPrompt, taskPrompt } from './prompts.ts';
import type { Conflict, Repository } from './repository.ts';
import { Worktree } from './worktree.ts';

const MAX_NOTE_CHARS = 1000;

interface Brief {
  run: Run;
  repository: Repository;
  record: TeamRun;
  save(): void;
  /** By task id. */
  instructions: Map<string, string>;
}

export class Lead {
  /** Branches and folders that were left in place, as lines for the user. */
  readonly kept: string[] = [];
  private readonly brief: Brief;
  /** Workers whose usual branch or folder name is taken by something kept. */
  private readonly displaced = new Set<number>();

  constructor(brief: Brief) {
    this.brief = brief;
  }

  async finishAll(): Promise<void> {
    const { run, record } = this.brief;
    const busy = new Map<number, Promise<unknown>>();
    for (const task of record.tasks) this.update(task, {});
    for (;;) {
      for (let worker = 1; worker <= record.workers && !run.signal.aborted; worker++) {
        const task = busy.has(worker) ? undefined : record.tasks.find((one) => this.isReady(one));
        if (!task) continue;
        const work = this.carryOut(task, worker).catch((error) => this.fail(task, error));
        busy.set(
          worker,
          work.finally(() => busy.delete(worker)),
        );
      }
      if (busy.size === 0) return;
      await Promise.race(busy.values());
    }
  }

  private dependenciesOf({ dependsOn }: TeamTask): TeamTask[] {
    return this.brief.record.tasks.filter(({ taskId }) => dependsOn.includes(taskId));
  }

  private isReady(task: TeamTask): boolean {
    return task.status === 'queued' && this.dependenciesOf(task).every(({ status }) => status === 'merged');
  }

  private async carryOut(task: TeamTask, worker: number): Promise<void> {
    const { run, repository, record, save } = this.brief;
    const suffix = this.displaced.has(worker) ? `-task${record.tasks.indexOf(task) + 1}` : '';
    const worktree = new Worktree(repository, `${record.teamId}-${worker}${suffix}`);
    record.worktrees.push(worktree.folder);
    this.update(task, { status: 'claimed', agentN: worker, branch: worktree.branch });
    try {
      run.refuseInPlanMode();
      await worktree.open();
      await this.workUntilMerged(task, worktree);
      run.say(`${task.taskId} is merged: ${task.title}`);
    } finally {
      const { branches, folderKept } = await worktree.close(task.status === 'merged');
      this.kept.push(...branches.map((branch) => `branch ${code(branch)}, with the unmerged work of ${task.taskId}`));
      if (folderKept) this.kept.push(`worktree ${code(worktree.folder)}: ${folderKept}`);
      else record.worktrees = record.worktrees.filter((folder) => folder !== worktree.folder);
      if (folderKept || branches.length > 0) this.displaced.add(worker);
      if (task.status !== 'merged') task.branch = branches[0] ?? null;
      save();
    }
  }

  private async workUntilMerged(task: TeamTask, worktree: Worktree): Promise<void> {
    const { run, repository, record, instructions } = this.brief;
    const assignment = taskPrompt(record.task, task, instructions.get(task.taskId) ?? '', this.dependenciesOf(task));
    const work = async (prompt: string): Promise<string> => {
      const workdir = resolve(worktree.folder, repository.layout.prefix);
      const title = `${task.taskId}: ${task.title}`;
      const { done, summary } = await assign(run, { task: prompt, title, workdir, unlimited: true });
      if (!done) throw failure(summary);
      return clip(summary, MAX_NOTE_CHARS);
    };

    task.note = await work(assignment);
    let conflict = await this.deliver(task, worktree, task.title);
    while (conflict) {
      const conflictSummary = `Conflict in ${conflict.files.join(', ')}`;
      this.update(task, { status: 'conflict', conflictHunks: conflict.hunks, conflictSummary });
      if (task.retries >= run.session.settings().team.max_conflict_retries) {
        throw failure(`${conflictSummary}, still there after ${plural(task.retries + 1, 'attempt')}.`);
      }
      run.say(`${task.taskId} goes back to worker ${task.agentN}. ${conflictSummary}.`);
      this.update(task, { status: 'claimed', retries: task.retries + 1 });
      const toSettle = (await worktree.hasConflictMarkers()) ? conflict : await worktree.takeInTarget();
      if (toSettle) await work(conflictPrompt(assignment, toSettle));
      conflict = (await worktree.hasConflictMarkers())
        ? toSettle
        : await this.deliver(task, worktree, `Merge ${repository.branchName} for: ${task.title}`);
    }
  }

  private async deliver(task: TeamTask, worktree: Worktree, message: string): Promise<Conflict | undefined> {
    const { run, repository } = this.brief;
    const { mask } = run.session.log.secrets;
    run.refuseInPlanMode();
    // The place in the queue is taken now, so a slow commit does not change the order of merges.
    return repository.inTurn(async () => {
      await worktree.commit(mask(message));
      this.update(task, { status: 'done' });
      if (await repository.holds(worktree.branch)) task.note = `No change was committed. ${task.note}`;
      else {
        const conflict = await repository.merge(worktree.branch, mask(`Merge ${task.taskId}: ${task.title}`));
        if (conflict) return conflict;
      }
      this.update(task, { status: 'merged' });
      return undefined;
    });
  }

  private fail(task: TeamTask, error: unknown): void {
    const { run, record } = this.brief;
    const note = run.signal.aborted ? 'Interrupted.' : clip(describeFailure(error).message, MAX_NOTE_CHARS);
    this.update(task, { status: 'failed', note });
    if (run.signal.aborted) return;
    run.say(`${task.taskId} failed. ${note}`);
    for (const other of record.tasks) {
      const blocked = other.status === 'queued' && other.dependsOn.includes(task.taskId);
      if (blocked) this.fail(other, failure(`It depends on ${task.taskId}, which failed.`));
    }
  }

  private update(task: TeamTask, change: Partial<TeamTask>): void {
    const { run, record, save } = this.brief;
    const { taskId, status, agentN, retries } = Object.assign(task, change);
    if (change.status) save();
    const assignee = agentN === null ? null : `worker-${agentN}`;
    run.session.log.record('team.task.update', { teamId: record.teamId, taskId, status, agentN, assignee, retries });
  }
}
