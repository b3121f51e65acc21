import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { isRunning, type Sandbox, until } from '../support/sandbox.ts';
import { shell } from '../support/scripted.ts';
import { AUTO, type Cast, done, hang, interruptAtHang, project, report, said, taskOf, write } from './support.ts';

const task = (id: string, ...depends_on: string[]) => ({ id, title: `Task ${id}`, task: `Do ${id}.`, depends_on });
const plan = (...tasks: object[]): Cast[number] => [/^Plan/, report({ tasks })];
const put = (path: string, text: string) => shell(`echo ${text} | tee ${path}`);
const worktreeCount = (git: (...args: string[]) => string) => git('worktree', 'list').split('\n').length;

function hook(sandbox: Sandbox, name: string, script: string) {
  sandbox.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(join(sandbox.project, '.git/hooks', name), 0o755);
}

test('three workers: two tasks merge, a conflict is retried, and a failed task keeps its branch', async (t) => {
  const cast: Cast = [];
  const { sandbox, git, started } = await project(t, cast, {
    files: { 'shared.txt': 'start\n' },
    settings: { agents: { max_concurrent: 1 } },
  });
  const once = (ready: () => unknown) => () => until(ready).then(() => done());
  const afterA = once(() => sandbox.read('shared.txt') === 'A\n');
  cast.push(
    plan(task('A'), task('B'), task('C'), task('D', 'C'), task('E', 'D')),
    [/^Settle.*Do B/s, put('shared.txt', 'A and B'), done()],
    [/^Settle.*Do C/s, done('I left the markers in.')],
    [/Do A/, put('shared.txt', 'A'), once(() => started(/^Do one/).length === 3)],
    [/Do B/, put('shared.txt', 'B'), afterA],
    [/Do C/, put('shared.txt', 'C'), afterA],
  );
  const { code, stderr, payloads } = await sandbox.turn('/team 3 change the file', AUTO);
  assert.match(stderr, /3 of 5 tasks were not merged/);
  assert.equal(code, 1);
  assert.equal(sandbox.read('shared.txt'), 'A and B\n');
  assert.equal(git('log', '--first-parent', '--merges', '--format=%s'), 'Merge B: Task B\nMerge A: Task A');
  assert.match(taskOf(started(/^Settle.*Do B/s)[0]!), /<<<<<<< HEAD\n.*B\n.*=======\n.*A\n/);
  assert.deepEqual(
    payloads('team.task.update').flatMap(({ taskId, status, agentN }) => (taskId === 'B' ? `${status} ${agentN}` : [])),
    ['queued null', 'claimed 2', 'done 2', 'conflict 2', 'claimed 2', 'done 2', 'merged 2'],
  );
  assert.equal(git('status', '--porcelain'), '');
  assert.equal(worktreeCount(git), 1);

  await sandbox.run(['daemon', 'stop']);
  const status = await sandbox.json(['team', 'status']);
  const branch = `snowpea/team-${status.teamId}-3`;
  assert.equal(status.state, 'failed');
  assert.deepEqual(
    status.tasks.map(({ status, retries }: any) => `${status} ${retries}`),
    ['merged 0', 'merged 1', 'failed 2', 'failed 0', 'failed 0'],
  );
  assert.equal(git('branch', '--format=%(refname:short)'), `main\n${branch}`);
  assert.equal(git('show', `${branch}:shared.txt`), 'C');
  assert.ok(said(payloads).includes(branch));
  assert.match(
    (await sandbox.run(['team', 'status', status.teamId])).stdout,
    /C +failed +3 +2 +snowpea.*depends on C/s,
  );
  assert.equal((await sandbox.run(['team', 'status', 'nothing'])).code, 2);
});

test('a project that a team cannot work on, a bad count and an unusable plan each get their reason', async (t) => {
  const { sandbox, git, model } = await project(t, [plan(task('A', 'A'))]);
  const session = await openSession(sandbox);
  const refused = async (line: string, message: RegExp, allow = false) => {
    await session.turn(line, { allow });
    assert.match(session.payloads('error').at(-1).message, message);
  };
  for (const args of ['', '0 x', '17 x', '2.5 x', 'two x', '3'])
    await refused(`/team ${args}`, /^Usage: \/team <n> <task>/);
  await refused('/team 2 x', /user denied team/);
  assert.equal(model.requests.length, 0);
  await refused('/team 2 x', /no usable plan/, true);
  assert.equal(await sandbox.json(['team', 'status']), null);
  sandbox.write('new.txt', '');
  await refused('/team 2 x', /uncommitted changes \(new.txt\)/);
  git('config', 'user.name', '');
  await refused('/team 2 x', /does not know who you are/);
  git('checkout', '--detach');
  await refused('/team 2 x', /HEAD is detached/);
  git('checkout', '--orphan', 'empty');
  await refused('/team 2 x', /no commits yet/);
  rmSync(join(sandbox.project, '.git'), { recursive: true });
  await refused('/team 2 x', /needs a git repository/);
  await session.turn('/plan');
  await refused('/team 2 x', /plan mode does not allow/);
});

test('accept mode asks once, and what the user edits or checks out meanwhile stays as it is', async (t) => {
  const cast: Cast = [];
  const { sandbox, git, exists } = await project(t, cast);
  const meanwhile = (act: () => void) => () => {
    act();
    return done();
  };
  cast.push(
    plan(task('A'), task('B'), task('C')),
    [/Do A/, write('a.txt', 'worker'), meanwhile(() => sandbox.write('a.txt', 'mine'))],
    [/Do B/, write('b.txt', 'b'), meanwhile(() => sandbox.write('README.md', 'Edited.'))],
    [/Do C/, write('c.txt', 'c'), meanwhile(() => git('switch', '-c', 'other'))],
  );
  hook(sandbox, 'pre-commit', `echo ran >> ${sandbox.root}/hooks.log`);
  const session = await openSession(sandbox);
  const asked = await session.turn('/team 1 add files', { allow: true });
  assert.deepEqual(
    asked.map(({ tool }) => tool),
    ['team'],
  );
  assert.equal(sandbox.read('../hooks.log'), 'ran\nran\nran\n');
  assert.deepEqual([sandbox.read('a.txt'), sandbox.read('README.md')], ['mine', 'Edited.']);
  assert.deepEqual([exists('b.txt'), exists('c.txt'), git('branch', '--show-current')], [true, false, 'other']);
  assert.equal(git('ls-tree', '--name-only', 'main'), 'README.md\nb.txt\nc.txt');
  const { tasks } = await sandbox.json(['team', 'status']);
  assert.match(tasks[0].note, /could not take the merge.*a\.txt/);
  assert.equal(git('show', `${tasks[0].branch}:a.txt`), 'worker');
});

test('secret files are never merged, and what cannot be committed or merged is kept', async (t) => {
  const { sandbox, git } = await project(
    t,
    [
      plan(task('A'), task('B'), task('C'), task('D')),
      [/Do C/, shell('touch my.key; git add .; git commit -m Key'), done()],
      [/Do D/, shell('rm ../.git; touch d.txt'), done()],
      [/Do A/, shell('mkdir node_modules; touch a.txt .env id_rsa notes.log node_modules/x; git add id_rsa'), done()],
      [/Do B/, shell('mkdir node_modules; touch bad.txt node_modules/x'), done()],
    ],
    { files: { 'app/.gitignore': '*.log\nnode_modules\n' } },
  );
  hook(sandbox, 'pre-commit', 'test ! -f app/bad.txt || { echo "lint: bad.txt is bad"; exit 1; }');
  const cwd = join(sandbox.project, 'app');
  const { payloads } = await sandbox.turn('/team 2 work', AUTO, { cwd });
  assert.equal(git('ls-files'), 'app/.gitignore\napp/a.txt');
  assert.equal(git('status', '--porcelain'), '');
  assert.match(said(payloads), /holds `app\/.env`, `app\/id_rsa`, `app\/notes.log`, not committed/);
  const { worktrees, tasks } = await sandbox.json(['team', 'status'], { cwd });
  assert.equal(worktrees.length, 2);
  assert.equal(sandbox.read(join(worktrees[1], 'app/d.txt')), '');
  assert.match(tasks[2].note, /committed secret files itself: app\/my.key/);
  assert.equal(sandbox.read(join(worktrees[0], 'app/.env')), '');
  assert.match(tasks[1].note, /bad.txt is bad/);
  assert.match(git('ls-tree', '-r', '--name-only', tasks[1].branch), /bad.txt/);
});

test('an interrupt at any stage leaves no process and no merge, and loses no work', async (t) => {
  const cast: Cast = [plan(task('A'))];
  const { sandbox, git } = await project(t, cast);
  const interrupted = async () => {
    await interruptAtHang(sandbox, '/team 1 work');
    assert.equal(git('status', '--porcelain'), '');
    assert.equal(git('log', '--merges', '--oneline'), '');
    assert.equal(worktreeCount(git), 1);
    const { state, tasks } = await sandbox.json(['team', 'status']);
    assert.equal(state, 'interrupted');
    return tasks[0].branch;
  };
  cast[1] = [/Do A/, shell(`echo A | tee a.txt; ${hang(sandbox)}`)];
  assert.equal(git('show', `${await interrupted()}:a.txt`), 'A');

  cast[1] = [/Do A/, put('a.txt', 'A'), done()];
  for (const name of ['post-checkout', 'pre-commit', 'pre-merge-commit']) {
    hook(sandbox, name, hang(sandbox));
    const branch = await interrupted();
    assert.equal(branch && git('show', `${branch}:a.txt`), name === 'post-checkout' ? null : 'A');
    rmSync(join(sandbox.project, '.git/hooks', name));
  }

  const userCommits = () => {
    sandbox.write('a.txt', 'mine\n');
    git('add', 'a.txt');
    git('commit', '-m', 'Mine');
    return done();
  };
  cast[1] = [/^Settle/, shell(`echo half | tee a.txt; ${hang(sandbox)}`)];
  cast[2] = [/Do A/, put('a.txt', 'A'), userCommits];
  const branch = await interrupted();
  assert.deepEqual([git('show', `${branch}:a.txt`), git('show', `${branch}-unresolved:a.txt`)], ['A', 'half']);
});

test('a run whose daemon was killed reads as interrupted, and names its worktree', async (t) => {
  const { sandbox, started } = await project(t, [
    plan(task('A')),
    [/Do A/, write('a.txt', 'A'), { text: 'Wait', stall: 'text' }],
  ]);
  const { pid } = await sandbox.json(['daemon', 'start']);
  const client = sandbox.start(['-c', '/team 1 work', ...AUTO]);
  await until(() => started(/Do A/).length);
  const { state, worktrees } = await sandbox.json(['team', 'status']);
  assert.equal(state, 'running');
  await until(() =>
    Promise.resolve()
      .then(() => readFileSync(join(worktrees[0], 'a.txt')).length)
      .catch(() => 0),
  );
  process.kill(pid, 'SIGKILL');
  await client.done;
  await until(() => !isRunning(pid));
  const after = await sandbox.json(['team', 'status']);
  assert.deepEqual([after.state, after.worktrees], ['interrupted', worktrees]);
});

test('a task fails rather than bring back a dropped commit, or merge without its change to a secret file', async (t) => {
  const cast: Cast = [];
  const { sandbox, git } = await project(t, cast, {
    files: { 'vendor/app/.npmrc': 'old\n', '.gitignore': '*.log\n' },
  });
  sandbox.write('mistake.txt', '');
  git('add', '.');
  git('commit', '-m', 'Mistake');
  const userDrops = () => {
    git('reset', '--hard', 'HEAD~');
    return done();
  };
  cast.push(
    plan(task('A'), task('B'), task('C')),
    [/Do A/, put('a.txt', 'A'), userDrops],
    [/Do B/, put('.npmrc b.txt', 'new'), done()],
    [/Do C/, put('c.txt results.log', 'C'), done()],
  );
  const cwd = join(sandbox.project, 'vendor/app');
  assert.equal((await sandbox.turn('/team 1 work', AUTO, { cwd })).code, 1);
  assert.equal(git('ls-files'), '.gitignore\nvendor/app/.npmrc\nvendor/app/c.txt');
  const { tasks, worktrees } = await sandbox.json(['team', 'status'], { cwd });
  assert.match(tasks[0].note, /main was rewritten/);
  assert.equal(git('show', `${tasks[0].branch}:vendor/app/a.txt`), 'A');
  assert.match(tasks[1].note, /changes secret files.*\.npmrc/);
  assert.equal(sandbox.read(join(worktrees[0], 'vendor/app/.npmrc')), 'new\n');
  assert.equal(sandbox.read(join(worktrees[1], 'vendor/app/results.log')), 'C\n');
});

test('a stopped daemon ends the workers, and puts their files on a branch', async (t) => {
  const cast: Cast = [plan(task('A'))];
  const { sandbox, git } = await project(t, cast);
  cast.push([/Do A/, shell(`echo A | tee a.txt; ${hang(sandbox)}`)]);
  sandbox.write('../pid', '');
  const client = sandbox.start(['-c', '/team 1 work', ...AUTO]);
  const pid = await until(() => Number(sandbox.read('../pid')));
  await sandbox.run(['daemon', 'stop']);
  assert.equal((await client.done).code, 5);
  const { state, tasks } = await sandbox.json(['team', 'status']);
  assert.deepEqual([state, isRunning(pid), worktreeCount(git)], ['interrupted', false, 1]);
  assert.equal(git('show', `${tasks[0].branch}:a.txt`), 'A');
});

test('work that a merge would miss fails its task and is kept: a detached commit, a nested repository', async (t) => {
  const commit = 'echo work | tee f; git add f; git commit -m Work';
  const { sandbox, git } = await project(t, [
    plan(task('A'), task('B')),
    [/Do A/, shell(`git switch --detach; ${commit}; git switch -`), done()],
    [/Do B/, shell(`git init sub; cd sub; ${commit}`), done()],
  ]);
  assert.equal((await sandbox.turn('/team 2 work', AUTO)).code, 1);
  assert.equal(git('ls-files'), 'README.md');
  const { tasks, worktrees } = await sandbox.json(['team', 'status']);
  assert.equal(git('show', `${tasks[0].branch}:f`), 'work');
  assert.match(tasks[1].note, /sub is a git repository of its own/);
  assert.equal(sandbox.read(join(worktrees[0], 'sub/f')), 'work\n');
});
