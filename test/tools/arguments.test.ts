import assert from 'node:assert/strict';
import { test } from 'node:test';
import { builtinTools } from '../../lib/core/tools/registry.ts';
import { parseArguments, toolSpec } from '../../lib/core/tools/schema.ts';

const parse = (name, args) => parseArguments(builtinTools.find((tool) => tool.name === name)!, args);

test('the file, terminal and git tools add little to a request', () => {
  const tools = builtinTools.filter(({ category }) => ['file', 'terminal', 'git'].includes(category));
  const specs = JSON.stringify(tools.map(toolSpec));
  assert.ok(specs.length < 5500, String(specs.length));
  assert.doesNotMatch(specs, /\$schema|9007199/);
});

test('slips with one meaning are accepted', () => {
  const args = { command: '1', cwd: null, timeout: '5', background: 'False' };
  assert.deepEqual(parse('shell', args), { command: '1', timeout: 5, background: false });
});

test('other mistakes say what to fix', () => {
  assert.throws(() => parse('shell', { cmd: 'ls' }), /unknown argument "cmd"; it takes command, cwd \(optional\)/);
  assert.throws(() => parse('shell', { command: 'ls', timeout: 60000 }), /from 1 to 3600, not 60000/);
  assert.throws(() => parse('write_file', { path: 'a', content: null }), /"content" is required/);
  assert.throws(() => parse('read_file', { path: 'a\0' }), /NUL/);
});
