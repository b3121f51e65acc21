import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { FrontMatter } from './front-matter.ts';

const read = (fields: string) => new FrontMatter(`---\n${fields}\n---\nBody`);

test('text is read as people write it, valid YAML or not', () => {
  const cases = {
    'Use when: the user says "go"': 'Use when: the user says "go"',
    '[file] [--flag]': '[file] [--flag]',
    '[message]': '[message]',
    '"Fast" reviews': '"Fast" reviews',
    '*Bold* issue #12': '*Bold* issue #12',
    "'It''s'": "It's",
    '"a \\"b\\""': 'a "b"',
    '>-\n  folded\n\n  text': 'folded text',
    '|\n\ttabbed': 'tabbed',
    'plain\n  goes: on': 'plain goes: on',
    '\n  "below"': 'below',
    '설명：한글': '설명：한글',
  };
  for (const [written, meant] of Object.entries(cases))
    assert.equal(read(`description: ${written}\nname: x`).text('description'), meant);
});

test('a list is read in every usual form', () => {
  const meant = ['Read', 'Bash(git add:*)', 'Bash(echo a, b)'];
  const forms = [
    meant.join(', '),
    meant.join(' '),
    `[${meant.join(', ')}]`,
    `"${meant.join(', ')}"`,
    JSON.stringify(meant),
    meant.map((item) => `\n  - ${item} # why`).join(''),
    meant.map((item) => `\n- "${item}"`).join(''),
  ];
  for (const form of forms) assert.deepEqual(read(`allowed_tools: ${form}`).list('allowed-tools'), meant, form);
  assert.deepEqual(read('tools: []').list('tools'), []);
  assert.deepEqual(read('tools: ["Bash(echo \\"a\\")"]').list('tools'), ['Bash(echo "a")']);
});

test('a BOM, CRLF, blank lines, indentation and other case change nothing', () => {
  const clean = '---\nname: x\nuser-invocable: false\n---\nOne\n---\nTwo\n';
  const saved = [
    `\ufeff${clean}`,
    clean.replaceAll('\n', '\r\n'),
    `\n \n${clean}`,
    '--- \n  Name : x\n\n  User-Invocable: No # why\n--- \nOne\n---\nTwo',
  ];
  for (const text of saved) {
    const matter = new FrontMatter(text);
    assert.deepEqual([matter.text('name'), matter.flag('user-invocable'), matter.body], ['x', false, 'One\n---\nTwo']);
  }
});

test('what is ambiguous or too large is refused, and aliases are never expanded', () => {
  assert.throws(() => read('user-invocable: maybe').flag('user-invocable'), /true or false/);
  assert.throws(() => read(`a: ${'x'.repeat(70_000)}`), /over 64 KB/);
  const bomb = Array.from({ length: 40 }, (_, n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');
  assert.equal(read(`k0: &a0 x\n${bomb}\nname: fine`).text('name'), 'fine');
  assert.throws(() => read(`${bomb}\ntools: *a40`).list('tools'), /alias/);
});

test('whatever a YAML library writes is read back', () => {
  const text = fc.array(
    fc.oneof(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.constantFrom(': ', '\n', '"', "'", ' # ', '- ', '---')),
  );
  fc.assert(
    fc.property(text, (parts) => {
      const description = parts.join('');
      const matter = new FrontMatter(`---\n${dump({ description, name: 'x' }, { lineWidth: 30 })}---\nBody`);
      assert.equal(matter.text('description') ?? '', description.replace(/\s+/g, ' ').trim());
      assert.deepEqual([matter.text('name'), matter.body], ['x', 'Body']);
    }),
    { seed: 1, numRuns: 500 },
  );
});
