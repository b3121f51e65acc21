import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createWorkbench } from './workbench.ts';

async function repository(t, files, top = '.') {
  const bench = createWorkbench(t, { ...files, '../.gitconfig': '[user]\nname=Test\nemail=test@example.invalid\n' });
  assert.equal(
    (await bench.shell('git init -q -b main && git add -A && git commit -qm first', { cwd: top })).error,
    '',
  );
  return bench;
}

test('a diff leaves out secret files unless one is its path', async (t) => {
  const { call, write } = await repository(t, { '.env': 'A=1\n', a: 'one\n' });
  write('.env', 'A=hidden\n');
  write('a', 'two\n');
  const { output } = await call('git_diff');
  assert.match(output, /\+two\n\[Secret files left out.*\.env\]$/);
  assert.doesNotMatch(output, /hidden/);
  for (const path of ['*', '.en?', ':/', '--output=x']) {
    assert.equal((await call('git_diff', { path })).output, '[No unstaged changes.]');
  }
  assert.match((await call('git_diff', { path: '.env' })).output, /\+A=hidden/);
});

test('a project inside a larger repository sees only itself', async (t) => {
  const { call, shell } = await repository(t, { a: 'one\n', '../sibling': 'one\n' }, '..');
  await shell('echo 2 > ../sibling; git commit -qam elsewhere; echo 3 > ../sibling; echo two > a');
  assert.equal((await call('git_status')).output, '## main\n M a');
  assert.doesNotMatch((await call('git_diff')).output + (await call('git_log')).output, /sibling|elsewhere/);
  assert.match((await call('git_diff', { path: '..' })).error, /outside the project/);
});

test('a commit takes the named paths only, else what is staged, and a failed one stages nothing', async (t) => {
  const { call, shell } = await repository(t, { staged: '1', dirty: '1', gone: '1' });
  await shell('echo 2 | tee staged dirty; git add staged; rm gone; mkdir new; touch new/a new/.env');
  const state = async () => (await shell('git status --short -uall')).output;
  const before = await state();
  assert.notEqual((await call('git_commit', { message: 'm', paths: ['new', 'missing'] })).error, '');
  assert.equal(await state(), before);
  assert.match((await call('git_commit', { message: '-m', paths: ['new', 'gone'] })).output, /left out.*new\/\.env/);
  assert.equal(await state(), ' M dirty\nM  staged\n?? new/.env');
  await call('git_commit', { message: 'second' });
  assert.equal(await state(), ' M dirty\n?? new/.env');
});
