import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { pastedPaths } from './pasted-paths.ts';

const among = (files: string[], anyName = false) => ({
  workdir: '/work',
  isFile: (path) => files.includes(path),
  anyName,
});

const name = fc
  .string({ unit: fc.constantFrom(...'ab한  \u202f\'"\\()&#?%$'), minLength: 1, maxLength: 8 })
  .map((middle) => `x${middle}y`);
const paths = fc.uniqueArray(
  fc.tuple(name, name).map(([folder, file]) => `/${folder}/${file}.png`),
  { minLength: 1, maxLength: 4 },
);
const FORMS: Record<string, (path: string) => string> = {
  bare: (path) => path,
  escaped: (path) => path.replace(/[ '"\\()&#?$]/g, '\\$&'),
  'single-quoted': (path) => `'${path.replaceAll("'", "'\\''")}'`,
  'double-quoted': (path) => `"${path.replace(/["\\$]/g, '\\$&')}"`,
  'file://': (path) => pathToFileURL(path).href,
};

for (const [form, write] of Object.entries(FORMS)) {
  test(`any ${form} paths are read back, however they are separated`, () => {
    const separators = fc.constantFrom(' ', '\n', '\r\n', '\r');
    fc.assert(
      fc.property(paths, separators, fc.constantFrom('', ' ', '\n'), (files, between, end) =>
        assert.deepEqual(pastedPaths(files.map(write).join(between) + end, among(files)), files),
      ),
      { seed: 1, numRuns: 300 },
    );
  });
}

test('a paste with anything else in it stays text', () => {
  const files = among(['/a.png', '/work/README.md']);
  for (const text of [
    '/a.png is broken',
    'see /a.png',
    '/a.png /gone.png',
    'README.md',
    '/a.png:12',
    '',
    'file://far/a.png',
    'file:///%',
  ]) {
    assert.equal(pastedPaths(text, files), undefined, text);
  }
  assert.deepEqual(pastedPaths('./README.md', files), ['/work/README.md']);
  assert.deepEqual(pastedPaths('README.md /a.png', { ...files, anyName: true }), ['/work/README.md', '/a.png']);
});
