import '../../test/support/force-color.ts';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createPatch, createTwoFilesPatch } from 'diff';
import { patchStats, renderPatch } from './diff.ts';
import { style } from './theme.ts';
import { plainText } from './width.ts';

const patch = (...lines: string[]) => `${lines.join('\n')}\n`;

test('a patch is coloured, and the words that changed stand out', () => {
  const rows = renderPatch(
    patch('--- a/x', '+++ b/x', '@@ -1,2 +1,2 @@', ' # snowpea', '-an old agent', '+an open agent'),
    80,
  );
  assert.deepEqual(rows, [
    style.dim('--- a/x'),
    style.dim('+++ b/x'),
    style.code('@@ -1,2 +1,2 @@'),
    ' # snowpea',
    style.danger(`-an ${style.inverse('old')} agent`),
    style.success(`+an ${style.inverse('open')} agent`),
  ]);
});

test('lines with little in common get no emphasis', () => {
  assert.deepEqual(renderPatch(patch('@@ -1 +1 @@', '-one thing', '+quite another'), 80).slice(1), [
    style.danger('-one thing'),
    style.success('+quite another'),
  ]);
});

test('long lines wrap, and only the first rows are drawn when asked', () => {
  const long = patch('@@ -0,0 +1,2 @@', `+${'x'.repeat(5_000_000)}`, '+y');
  assert.deepEqual(renderPatch(long, 20, 3).map(plainText), ['@@ -0,0 +1,2 @@', `+${'x'.repeat(19)}`, 'x'.repeat(20)]);
});

test('controls in a file are shown, so they can hide no part of a change', () => {
  const rows = renderPatch(patch('@@ -0,0 +1,2 @@', '+evil\rgood\x1b]0;more\u202e\r', '+\t👩‍💻'), 80).map(plainText);
  assert.deepEqual(rows.slice(1), ['+evil\\rgood\\e]0;more\\u{202e}', '+    👩‍💻']);
});

test('counts tell content that looks like a file header from a real one', () => {
  assert.deepEqual(patchStats(createPatch('x.sql', '-- a\nb', '++ c\nb\nd\n')), {
    added: 3,
    removed: 2,
    created: false,
  });
  assert.deepEqual(patchStats(createTwoFilesPatch('/dev/null', 'b/x', '', 'a\nb\n')), {
    added: 2,
    removed: 0,
    created: true,
  });
});
