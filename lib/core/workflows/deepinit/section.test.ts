import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { splitAtSection, withSection } from './section.ts';

test('whatever the notes hold, rewriting the section leaves the text around it as it was', () => {
  const pieces = ['a', 'é', ' ', '\n', '\r\n', '\ufeff', '<!-- /deepinit -->', '<!--', '-->', '$&'];
  const own = fc.string({ unit: fc.constantFrom(...pieces) });
  const notes = fc.string({ unit: fc.constantFrom(...pieces, '<!-- deepinit 00000000: x -->') });
  const property = fc.property(own, own, notes, notes, (above, below, first, second) => {
    const once = splitAtSection(withSection(splitAtSection(above)!, first) + below)!;
    const twice = splitAtSection(withSection(once, second))!;
    assert.ok(once.before.startsWith(above) && once.after.endsWith(below));
    assert.deepEqual([twice.before, twice.after], [once.before, once.after]);
  });
  fc.assert(property, { seed: 1 });
});

test('text added on the line of the opening comment counts as an edit', () => {
  const written = withSection({ before: '', after: '' }, 'Notes.');
  assert.ok(splitAtSection(written));
  for (const edit of ['--> <!-- Mine. -->', 'Mine. -->'])
    assert.equal(splitAtSection(written.replace('-->', edit)), undefined);
});
