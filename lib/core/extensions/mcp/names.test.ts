import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { qualifiedName } from './names.ts';

test('different tools get different names, which every vendor takes', () => {
  const part = fc.string({ minLength: 1, maxLength: 4, unit: fc.constantFrom('a', '_', '.', '한', 'x'.repeat(40)) });
  const tools = fc.uniqueArray(fc.tuple(part, part), { selector: String, minLength: 100, maxLength: 200 });
  const distinct = fc.property(tools, (pairs) => {
    const names = pairs.map(([server, tool]) => qualifiedName(server, tool));
    assert.equal(new Set(names).size, pairs.length);
    for (const name of names) assert.match(name, /^mcp__[\w-]{1,59}$/);
  });
  fc.assert(distinct, { seed: 1 });
});
