import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findFiles } from '../../lib/core/tools/file-finder.ts';
import { isSecretFile } from '../../lib/core/tools/secret-files.ts';
import { createWorkbench } from './workbench.ts';

const tree = (...paths: string[]) => ({
  '.gitignore': 'node_modules\nbuilt.ts\n',
  ...Object.fromEntries([...paths, 'node_modules/a.ts', 'built.ts', '.git/a.ts'].map((path) => [path, 'needle\n'])),
});

test('glob finds hidden files but never ignored ones', async (t) => {
  const { call, project } = createWorkbench(t, tree('.ci/a.ts', 'app/(auth)/[id].ts', 'src/b.js', 'z.ts'));
  const cases = {
    '*.ts': '.ci/a.ts app/(auth)/[id].ts z.ts',
    '**/*': '.ci/a.ts .gitignore app/(auth)/[id].ts src/b.js z.ts',
    'src/**/*.{ts,js}': 'src/b.js',
    '{src/*.js,z.ts}': 'src/b.js z.ts',
    'app/(auth)/[id].ts': 'app/(auth)/[id].ts',
    [`${project}/*.ts`]: 'z.ts',
  };
  for (const [pattern, found] of Object.entries(cases)) {
    assert.equal((await call('glob', { pattern })).output.replaceAll('\n', ' '), found, pattern);
  }
  for (const pattern of ['../*', `${project}/../*`])
    assert.match((await call('glob', { pattern })).error, /cannot leave/);
});

test('grep shows a secret or an outside file only when it is the path', async (t) => {
  const { call, shell } = createWorkbench(t, tree('.env', 'x/.ENV.local', '.ssh/config', '.env.example', '../out/a'));
  await shell('ln -s ../out folder; ln -s ../out/a file; ln -s .env alias');
  for (const glob of [undefined, '**', '.env*', '!*.ts']) {
    assert.equal((await call('grep', { pattern: 'needle', glob })).output, '.env.example:1:needle');
  }
  const guess = (pattern) => call('grep', { pattern, glob: '.env' });
  assert.deepEqual(await guess('needle'), await guess('wrong'));
  assert.equal((await call('grep', { pattern: 'needle', path: '.env' })).output, '.env:1:needle');
});

test('grep takes any pattern as a pattern, and ignores the ripgrep config', async (t) => {
  const { call, env, root } = createWorkbench(t, { '-a': '--files end\r\n', '../config': '--invert-match\n' });
  env.RIPGREP_CONFIG_PATH = `${root}/config`;
  for (const args of [{ pattern: '--files' }, { pattern: 'END$', ignoreCase: true, path: '-a' }]) {
    assert.equal((await call('grep', args)).output, '-a:1:--files end');
  }
  assert.match((await call('grep', { pattern: 'a(' })).error, /unclosed group/);
});

test('past the limit, grep returns the first matches in path order', async (t) => {
  const files = Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`d${i}/f`, `rare\n${'many\n'.repeat(100)}`]));
  const { call } = createWorkbench(t, files);
  assert.match(
    (await call('grep', { pattern: 'rare', limit: 2 })).output,
    /^d0\/f:1:rare\nd1\/f:1:rare\n\[First 2 of 50\./,
  );
  assert.match(
    (await call('grep', { pattern: 'many', limit: 2 })).output,
    /^d0\/f:2:many\nd0\/f:3:many\n\[First 2 of more/,
  );
});

test('completion puts names before folders on the way, and lists folders too', async (t) => {
  const { context, project } = createWorkbench(t, tree('main/x.ts', 'src/deep/Main.ts', 'domain.ts', 'my-admin.md'));
  const find = (query) => findFiles(context.backend, project, query, 4);
  assert.deepEqual(await find('main'), ['main/', 'src/deep/Main.ts', 'domain.ts', 'main/x.ts']);
  assert.deepEqual(await find('sdm'), ['src/deep/Main.ts']);
  assert.deepEqual(await find('built'), []);
});

test('secret files are told from their lookalikes', () => {
  for (const path of ['.env', '.Env.production', '.ssh', 'id_rsa', 'tls.key', '.aws/credentials', '.npmrc']) {
    assert.ok(isSecretFile(`/p/${path}`), path);
  }
  for (const path of ['.env.sample', '.env/lib/site.py', 'id_rsa.pub', 'credentials.ts', 'environment.ts']) {
    assert.ok(!isSecretFile(`/p/${path}`), path);
  }
});
