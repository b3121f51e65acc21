import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseShellLine } from './shell-line.ts';

const pieces = fc.constantFrom(
  ...[
    'echo ',
    'echo ',
    ' ',
    ' ',
    'a',
    'mkdir x',
    'mkdir x',
    'mkdir x',
    ';',
    '\n',
    '&&',
    '|',
    '#',
    '\\',
    '\\\n',
    "'",
    '"',
    '`',
    '$',
    '$(',
    ')',
    '(',
    '<(',
  ],
  ...[
    '{ ',
    '}',
    '${a:-',
    '${a#',
    "$'",
    '$((',
    '$[',
    ']',
    '<<E\n',
    "<<'E'\n",
    '<<<',
    '\nE\n',
    '>y',
    '2>&1',
    'a=',
    '! ',
    '*',
  ],
);

test('whatever real bash runs or writes, the parser has listed or has refused to vouch for', (t) => {
  const root = mkdtempSync(join(tmpdir(), 'snowpea-'));
  t.after(() => rmSync(root, { recursive: true }));
  let vouched = 0;
  for (const parts of fc.sample(fc.array(pieces, { minLength: 2, maxLength: 7 }), { seed: 5, numRuns: 3000 })) {
    const source = `echo ${parts.join('')}`;
    const line = parseShellLine(source);
    const onlyEchoes = line.commands.every(({ words }) => words[0] === 'echo') && line.redirects.length === 0;
    if (!line.understood || !onlyEchoes || !/mkdir|>/.test(source)) continue;
    vouched++;
    spawnSync('bash', ['-c', source], { cwd: root, env: { PATH: process.env.PATH, HOME: root }, stdio: 'ignore' });
    assert.deepEqual(readdirSync(root), [], JSON.stringify(source));
  }
  assert.ok(vouched > 100, `only ${vouched} lines were checked`);
});

test('deep nesting and huge lines are refused, not parsed', () => {
  for (const source of [
    `${'$('.repeat(5000)}ls${')'.repeat(5000)}`,
    `${'('.repeat(50_000)}ls`,
    `ls ${'a '.repeat(200_000)}`,
  ]) {
    assert.equal(parseShellLine(source).understood, false);
  }
});
