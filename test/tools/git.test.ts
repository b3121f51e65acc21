import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { toolSession } from '../support/tool-session.ts';

async function repository(t: TestContext) {
  const session = await toolSession(t, { files: { a: 'a\n', b: 'b\n', '.env': 'S=1\n' } });
  const { project: cwd, env } = session.sandbox;
  const git = (...args: string[]) => execFileSync('git', args, { cwd, env, encoding: 'utf8' });
  git('init', '-qb', 'main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('add', '.');
  git('commit', '-qm', 'first');
  for (const name of ['a', 'b', '.env']) session.sandbox.write(name, `changed ${name}\n`);
  return { ...session, git };
}

test('status, diff and log leave secrets out, and run nothing that the repository configures', async (t) => {
  const { sandbox, use, git } = await repository(t);
  sandbox.write('.git/info/attributes', '* filter=x diff=x\n');
  for (const key of ['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'filter.x.clean', 'core.pager']) {
    git('config', key, 'touch ran; cat');
  }
  assert.equal((await use('git_status')).output, '## main\n M .env\n M a\n M b');
  const { output } = await use('git_diff');
  assert.deepEqual(output.match(/^\+changed.*/gm), ['+changed a', '+changed b']);
  assert.match(output, /Secret files left out.*\.env/);
  assert.match((await use('git_log')).output, /Test: first$/);
  assert.equal(existsSync(join(sandbox.project, 'ran')), false);
});

test('a commit takes the named paths, else what is staged, and nothing more', async (t) => {
  const { sandbox, use, git } = await repository(t);
  const committed = () => git('show', '--name-only', '--format=%s').trim().split(/\n+/);
  sandbox.write('-new*', 'new\n');
  git('add', 'b');
  await use('git_commit', { message: '--amend $(named)', paths: ['a', '-new*'] });
  assert.deepEqual(committed(), ['--amend $(named)', '-new*', 'a']);
  await use('git_commit', { message: 'staged' });
  assert.deepEqual(committed(), ['staged', 'b']);
  assert.equal((await use('git_commit', { message: 'nothing' })).ok, false);
});

test('outside a repository the git tools say so', async (t) => {
  const { use } = await toolSession(t);
  assert.match((await use('git_status')).error, /not a git repository/);
});
