// Where one worker does one task. Closing it loses nothing: what cannot go on a branch keeps the folder alive.
import { join } from 'node:path';
import { describeFailure } from '../../../protocol/errors.ts';
import { code } from '../../commands/markdown.ts';
import { clip } from '../../tools/bounds.ts';
import { isSecretFile } from '../../tools/secret-files.ts';
import { GENERATED_FOLDER } from '../project-files.ts';
import { failure } from '../run.ts';
import type { Git } from './git.ts';
import { type Conflict, conflictIn, type Repository } from './repository.ts';

export interface Remains {
  /** Branches with commits that were not merged. */
  branches: string[];
  /** Why the folder is still there. */
  folderKept?: string;
}

export class Worktree {
  readonly folder: string;
  readonly branch: string;
  private readonly repository: Repository;
  private readonly git: Git;
  /** The commit that it started from, once it is open. */
  private base: string | undefined;
  /** While a conflict is with the worker: its files, and the tree as it was handed over. */
  private handedOver: { files: string[]; tree: string } | undefined;

  constructor(repository: Repository, name: string) {
    this.repository = repository;
    this.folder = join(repository.layout.folder, name);
    this.branch = `snowpea/team-${name}`;
    this.git = repository.gitIn(this.folder);
  }

  async open(): Promise<void> {
    const { git, layout } = this.repository;
    await this.repository.inTurn(() =>
      git.call('worktree', 'add', '--quiet', '--no-track', '-b', this.branch, this.folder, layout.target),
    );
    this.base = await this.git.toTheEnd.call('rev-parse', 'HEAD');
  }

  async commit(message: string): Promise<void> {
    if (await stage(this.git, this.branch)) await this.git.call('commit', '--quiet', '-m', message);
    this.handedOver = undefined;
    await this.refuseUnfit();
  }

  /** Throws if merging the branch would bring in too much, or only a part of the work. */
  private async refuseUnfit(): Promise<void> {
    const { layout, branchName } = this.repository;
    if (this.base && !(await this.repository.holds(this.base))) {
      throw failure(`${branchName} was rewritten meanwhile, and a merge would bring back the commits that it dropped.`);
    }
    const withheld = await this.git.paths('diff', '--name-only', 'HEAD', '--');
    if (secrets(withheld).length > 0) {
      throw failure(`It changes secret files, which are left to you: ${secrets(withheld).join(', ')}.`);
    }
    const range = `${layout.target}...HEAD`;
    const committed = secrets(await this.git.paths('diff', '--name-only', '--diff-filter=d', range, '--'));
    if (committed.length > 0) throw failure(`The worker committed secret files itself: ${committed.join(', ')}.`);
    const changes = await this.git.call('diff', '--raw', '--no-renames', range, '--');
    const nested = /^:0+ 160000 .*\t(.+)$/m.exec(changes)?.[1];
    if (nested && !/\t\.gitmodules$/m.test(changes)) {
      throw failure(`${nested} is a git repository of its own, so its files would not be merged.`);
    }
    if ((await this.strayCommits()).length > 0) throw failure('The worker made commits off its branch.');
  }

  /** Commits left behind on a detached HEAD. Only this worktree's reflog knows them, and it goes with the folder. */
  private async strayCommits(): Promise<string[]> {
    const git = this.git.toTheEnd;
    const moves = await git.call('reflog', 'show', '--format=%gs', 'HEAD', '--');
    const strays: string[] = [];
    for (const commit of new Set(moves.match(/(?<=^checkout: moving from )[0-9a-f]{40,}(?= to )/gm))) {
      if (!(await git.call('for-each-ref', '--count=1', '--contains', commit))) strays.push(commit);
    }
    return strays;
  }

  /** Starts a merge of the target here, so that the worker can settle the conflict by editing files. */
  async takeInTarget(): Promise<Conflict | undefined> {
    const { problem } = await this.git.attempt(['merge', '--no-ff', '--no-commit', this.repository.layout.target]);
    if (!problem) return undefined;
    const conflict = await conflictIn(this.git, problem);
    await stage(this.git, this.branch);
    this.handedOver = { files: conflict.files, tree: await this.git.call('write-tree') };
    return conflict;
  }

  async hasConflictMarkers(): Promise<boolean> {
    const files = this.handedOver?.files.map((file) => `:(literal)${file}`);
    if (!files) return false;
    return (await this.git.ask('grep', '--no-index', '-qE', '^(<{7,}|>{7,}) ', '--', ...files)) !== undefined;
  }

  async close(merged: boolean): Promise<Remains> {
    const { repository, branch } = this;
    const main = repository.git.toTheEnd;
    const remains: Remains = { branches: [] };
    try {
      if (this.base) {
        if (!merged) await this.saveUnfinished(remains);
        const left = await this.uncommittedFiles();
        if (left.length > 0) remains.folderKept = `it holds ${clip(left.map(code).join(', '), 300)}, not committed`;
        else await repository.inTurn(() => main.call('worktree', 'remove', this.folder));
      } else await repository.inTurn(() => main.ask('worktree', 'remove', '--force', '--force', this.folder));
    } catch (error) {
      remains.folderKept = describeFailure(error).message;
    }
    if (await repository.holds(branch)) await repository.inTurn(() => main.ask('branch', '-D', branch));
    else if (await main.ask('rev-parse', '--verify', branch)) remains.branches.unshift(branch);
    return remains;
  }

  /** A half-settled conflict goes on a branch of its own, so that the worker's branch stays fit to merge. */
  private async saveUnfinished({ branches }: Remains): Promise<void> {
    const git = this.git.toTheEnd;
    for (const commit of await this.strayCommits()) {
      const name = `${this.branch}-${commit.slice(0, 8)}`;
      await git.call('branch', name, commit);
      branches.push(name);
    }
    const changed = await stage(git, this.branch);
    if (!(await isMerging(git))) {
      if (changed) await git.call('commit', '--quiet', '--no-gpg-sign', '-m', 'Unfinished work');
      return;
    }
    const tree = await git.call('write-tree');
    if (this.handedOver && tree !== this.handedOver.tree) {
      const commit = await git.call('commit-tree', '-p', 'HEAD', '-m', 'Unfinished conflict resolution', tree);
      await git.call('branch', `${this.branch}-unresolved`, commit);
      branches.push(`${this.branch}-unresolved`);
    }
    await git.call('merge', '--abort');
  }

  /** Secret files, and ignored files other than dependencies and build output. */
  private async uncommittedFiles(): Promise<string[]> {
    const lines = await this.git.toTheEnd.paths('status', '--porcelain', '--no-renames', '-unormal', '--ignored');
    // The project's own folder may be called `vendor` or `out`, and so may a file.
    const folders = (path: string): string[] => path.replace(this.repository.layout.prefix, '').split('/').slice(0, -1);
    const generated = (line: string): boolean =>
      line.startsWith('!!') &&
      !isSecretFile(`/${line.slice(3)}`) &&
      folders(line.slice(3)).some((name) => GENERATED_FOLDER.test(name));
    return lines.filter((line) => !generated(line)).map((line) => line.slice(3));
  }
}

const secrets = (paths: string[]): string[] => paths.filter((path) => isSecretFile(`/${path}`));

const isMerging = async (git: Git): Promise<boolean> => Boolean(await git.ask('rev-parse', '--verify', 'MERGE_HEAD'));

/** Stages everything but secret files, and says whether there is something to commit. */
async function stage(git: Git, branch: string): Promise<boolean> {
  if ((await git.call('rev-parse', '--symbolic-full-name', 'HEAD')) !== `refs/heads/${branch}`) {
    throw failure(`The worker left its branch, ${branch}.`);
  }
  const stagedSince = (commit: string): Promise<string[]> =>
    git.paths('diff', '--cached', '--name-only', '--no-renames', commit, '--');
  const merging = await isMerging(git);
  let staged = secrets(await stagedSince('HEAD'));
  if (merging && staged.length > 0) {
    // What the merge itself brings in is not the worker's.
    const own = await stagedSince('MERGE_HEAD');
    staged = staged.filter((path) => own.includes(path));
    if (staged.length > 0)
      throw failure(`The merge involves secret files, which are left to you: ${staged.join(', ')}.`);
  }
  if (staged.length > 0) await git.call('reset', '--quiet', '--', ...staged.map((path) => `:(literal)${path}`));
  const unstaged = secrets(await git.paths('ls-files', '--modified', '--others', '--exclude-standard'));
  await git.call('add', '--all', '--', '.', ...unstaged.map((path) => `:(exclude,literal)${path}`));
  return merging || (await stagedSince('HEAD')).length > 0;
}
