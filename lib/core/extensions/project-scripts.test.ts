import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { scriptDigests } from './project-scripts.ts';

test('a change to a script shows however the command names it, and a change to its data does not', (t) => {
  const project = mkdtempSync(join(tmpdir(), 'snowpea-'));
  t.after(() => rmSync(project, { recursive: true }));
  mkdirSync(join(project, 'tools'));
  for (const [invocation, file, counts] of [
    [{ command: 'sh tools/check' }, 'tools/check', true],
    [{ command: 'node tools/lint' }, 'tools/lint.js', true],
    [{ command: 'cd "$CLAUDE_PROJECT_DIR/tools" && python3 -u run.py' }, 'tools/run.py', true],
    [{ command: 'node', args: ['server.js'], cwd: 'tools' }, 'tools/server.js', true],
    [{ command: 'node', args: [`\${CLAUDE_PROJECT_DIR}/my server.js`] }, 'my server.js', true],
    [{ command: 'cat notes.md' }, 'notes.md', false],
  ] as [Parameters<typeof scriptDigests>[0], string, boolean][]) {
    const digests = ['one', 'another'].map((text) => {
      writeFileSync(join(project, file), text);
      return scriptDigests(invocation, project).join();
    });
    assert.equal(digests[0] !== digests[1], counts, file);
  }
});
