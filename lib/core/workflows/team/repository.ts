// The user's repository. Merges are made in a worktree of their own; the user's checkout only ever fast-forwards.
import { join } from 'node:path';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { OneAtATime } from '../../one-at-a-time.ts';
import { abridge } from '../../session/steps.ts';
import { clip } from '../../tools/bounds.ts';
import { unlinkedPath, writeProjectFile } from '../project-files.ts';
import { failure, type Run } from '../run.ts';
import { Git } from './git.ts';

export const WORKTREES = '.snowpea/worktrees';
const MAX_HUNK_CHARS = 12_000;

export interface Conflict {
  files: string[];
  hunks: string;
}

/** Refuses a project that a team cannot work on. It only reads. */
export async function openRepository(run: Run, teamId: string): Promise<Repository> {
  const { workdir, env } = run.session;
  const git = new Git(run, workdir);
  const refuse = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);
  const steering = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE'].find((name) => env[name]);
  if (steering) throw refuse(`${steering} is set, which would point every worktree at one checkout. Unset it.`);
  const { output: prefix, problem } = await git.attempt(['rev-parse', '--show-prefix']);
  if (problem)
    throw refuse(`/team needs a git repository (${problem}). Run \`git init\` and commit, or use /ultrawork.`);
  if (!(await git.ask('rev-parse', '--verify', `HEAD:${prefix}`))) {
    throw refuse(`${workdir} has no commits yet, and workers start from the last one. Commit your files first.`);
  }
  const target = await git.ask('symbolic-ref', 'HEAD');
  if (!target) throw refuse('HEAD is detached, so there is no branch to merge into. Run `git switch -c <name>` first.');
  if (!(await git.ask('var', 'GIT_AUTHOR_IDENT')) || !(await git.ask('var', 'GIT_COMMITTER_IDENT'))) {
    throw refuse('git does not know who you are, so it cannot commit. Set user.name and user.email with `git config`.');
  }
  const changes = await git.paths('status', '--porcelain', '--no-renames', '-unormal', '--', ':/', ':!.snowpea');
  if (changes.length > 0) {
    const names = clip(changes.map((line) => line.slice(3)).join(', '), 200);
    throw refuse(`Workers would not see your uncommitted changes (${names}). Commit or stash them first.`);
  }
  return new Repository(run, { teamId, prefix, target, folder: await unlinkedPath(run, WORKTREES) });
}

/** After a merge that failed: its conflict. Throws if it failed for another reason. */
export async function conflictIn(git: Git, problem: string): Promise<Conflict> {
  const files = await git.paths('diff', '--name-only', '--diff-filter=U');
  if (files.length === 0) throw failure(`git merge failed: ${problem}`);
  return { files, hunks: abridge(await git.call('diff', '--no-ext-diff', '--diff-filter=U'), MAX_HUNK_CHARS) };
}

interface Layout {
  teamId: string;
  /** The project directory within the repository. */
  prefix: string;
  /** The full name of the branch that was checked out at the start. */
  target: string;
  /** Holds the worktrees. */
  folder: string;
}

export class Repository {
  readonly layout: Layout;
  readonly git: Git;
  private readonly run: Run;
  private readonly mergeFolder: string;
  private readonly queue = new OneAtATime();

  constructor(run: Run, layout: Layout) {
    this.run = run;
    this.layout = layout;
    this.git = new Git(run, run.session.workdir);
    this.mergeFolder = join(layout.folder, `${layout.teamId}-merge`);
  }

  get branchName(): string {
    return this.layout.target.replace('refs/heads/', '');
  }

  /** If a worktree loses its `.git`, git must not go on to find the user's checkout above it. */
  gitIn(worktree: string): Git {
    return new Git(this.run, worktree, { GIT_CEILING_DIRECTORIES: this.layout.folder });
  }

  /** Merges, and changes to the list of worktrees, happen one at a time in the order asked. */
  inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    // Cleaning up queues here too, so an interrupt must not drop what waits.
    return this.queue.run(work, new AbortController().signal);
  }

  async prepare(): Promise<void> {
    await writeProjectFile(this.run, await unlinkedPath(this.run, `${WORKTREES}/.gitignore`), '*\n');
    await this.git.call(
      'worktree',
      'add',
      '--quiet',
      '--detach',
      '--no-checkout',
      this.mergeFolder,
      this.layout.target,
    );
  }

  /** The merge worktree holds nothing that is not on a branch. */
  async close(): Promise<void> {
    await this.git.toTheEnd.ask('worktree', 'remove', '--force', '--force', this.mergeFolder);
  }

  async holds(branch: string): Promise<boolean> {
    return (await this.git.toTheEnd.ask('merge-base', '--is-ancestor', branch, this.layout.target)) !== undefined;
  }

  /** Merges `branch` into the target, or changes nothing and returns the conflict. */
  async merge(branch: string, message: string): Promise<Conflict | undefined> {
    const git = this.gitIn(this.mergeFolder);
    const tip = (): Promise<string> => this.git.call('rev-parse', '--verify', this.layout.target);
    for (;;) {
      this.run.refuseInPlanMode();
      const base = await tip();
      await git.call('checkout', '--quiet', '--force', '--detach', base);
      await git.call('clean', '--quiet', '--force', '-d');
      const { problem } = await git.attempt(['merge', '--no-ff', '--no-edit', '-m', message, branch]);
      if (problem) return conflictIn(git, problem);
      const refusal = await this.advance(await git.call('rev-parse', 'HEAD'));
      if (!refusal) return undefined;
      // If the user committed meanwhile, the merge is made again on top of that.
      if ((await tip()) === base) throw failure(`${this.branchName} could not take the merge: ${refusal}`);
    }
  }

  /** git refuses both ways rather than overwrite a file or drop a commit. Returns its reason. */
  private async advance(commit: string): Promise<string | undefined> {
    const { target } = this.layout;
    const checkedOut = (await this.git.ask('symbolic-ref', 'HEAD')) === target;
    const { problem } = await this.git.toTheEnd.attempt(
      checkedOut
        ? ['merge', '--quiet', '--ff-only', '--no-squash', '--no-overwrite-ignore', commit]
        : ['fetch', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '.', `${commit}:${target}`],
    );
    return problem;
  }
}
