import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { toolSession } from '../support/tool-session.ts';

const files = {
  '.gitignore': 'node_modules\n',
  '.env': 'needle=secret\n',
  '.github/ci.yml': 'needle\n',
  'node_modules/lib/index.ts': 'needle\n',
  'src/(app)/page.ts': 'a\r\nNeedle\r\n',
  'src/main.ts': '--needle\n',
  '../outside/private.ts': 'needle\n',
};

test('grep skips ignored and secret files and links that leave the project, whatever the glob says', async (t) => {
  const { sandbox, use } = await toolSession(t, { files, mode: 'plan' });
  symlinkSync('../outside', join(sandbox.project, 'link'));
  const grep = async (args: object) => (await use('grep', { pattern: 'needle', ...args })).output;
  assert.equal(
    await grep({ ignoreCase: true }),
    '.github/ci.yml:1:needle\nsrc/(app)/page.ts:2:Needle\nsrc/main.ts:1:--needle',
  );
  assert.equal(await grep({ pattern: '--needle' }), 'src/main.ts:1:--needle');
  for (const glob of ['.env', 'link/**', '**/lib/*']) assert.match(await grep({ glob }), /^\[No matches/);
  assert.equal(await grep({ path: 'node_modules' }), 'node_modules/lib/index.ts:1:needle');
  assert.match(await grep({ limit: 1 }), /\[First 1 of 2/);
  assert.match((await use('grep', { pattern: '(' })).error, /regex/);
});

test('glob matches names at any depth, and cannot leave its folder', async (t) => {
  const { use } = await toolSession(t, { files, mode: 'plan' });
  assert.equal((await use('glob', { pattern: '*.{ts,js}' })).output, 'src/(app)/page.ts\nsrc/main.ts');
  assert.equal((await use('glob', { pattern: 'src/(app)/*' })).output, 'src/(app)/page.ts');
  assert.equal((await use('glob', { pattern: 'node_modules/**/*.ts' })).output, 'node_modules/lib/index.ts');
  for (const pattern of ['../outside/*', '/tmp/*'])
    assert.match((await use('glob', { pattern })).error, /cannot leave/);
});

test('file completion is fuzzy, best first, and leaves out what git ignores', async (t) => {
  const { sandbox, session } = await toolSession(t, { files: { ...files, 'domain/x.ts': '' } });
  const find = (query: string) =>
    session.client.call('project.findFiles', { workdir: sandbox.project, query, limit: 5 });
  assert.equal((await find('main'))[0], 'src/main.ts');
  assert.deepEqual(await find('sappge'), ['src/(app)/page.ts']);
  assert.deepEqual(await find('index'), []);
});
