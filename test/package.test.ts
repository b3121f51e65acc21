import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { executable } from './support/sandbox.ts';
import { call, scripted } from './support/scripted.ts';

const checkout = dirname(dirname(executable));

test('the published files work outside the checkout, with only their declared dependencies', async (t) => {
  const { sandbox } = await scripted(t, [call('grep', { pattern: 'pea' }), { text: 'found' }], {
    files: { 'a.txt': 'snow pea\n' },
  });
  const installed = join(sandbox.root, 'installed');
  const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  for (const name of [...manifest.files, 'package.json'])
    cpSync(join(checkout, name), join(installed, name), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(installed, 'node_modules', name)), { recursive: true });
    symlinkSync(join(checkout, 'node_modules', name), join(installed, 'node_modules', name));
  }
  const command = join(sandbox.root, 'snowpea');
  symlinkSync(join(installed, manifest.bin.snowpea), command);

  assert.equal(
    execFileSync(command, ['--version'], { env: sandbox.env, encoding: 'utf8' }),
    `snowpea ${manifest.version}\n`,
  );
  const { code, payloads } = await sandbox.turn('find it', [], { executable: command });
  assert.equal(code, 0);
  assert.match(payloads('tool.result')[0].output, /snow pea/);
});
