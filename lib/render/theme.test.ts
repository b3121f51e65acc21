import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

function draw(isTTY: boolean, env: Record<string, string>) {
  const script = `process.stdout.isTTY = ${isTTY};
    const { style } = await import('${new URL('./theme.ts', import.meta.url)}');
    process.stdout.write(style.bold(style.danger('x')));`;
  return execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { env }).toString();
}

test('a terminal gets its own palette, whatever it is called, and so does a pipe with FORCE_COLOR', () => {
  assert.equal(draw(true, { TERM: 'foot', CI: '1' }), '\x1b[1m\x1b[31mx\x1b[39m\x1b[22m');
  assert.equal(draw(false, { FORCE_COLOR: '3' }), '\x1b[1m\x1b[31mx\x1b[39m\x1b[22m');
});

test('NO_COLOR takes away colours and keeps bold', () => {
  assert.equal(draw(true, { NO_COLOR: '1' }), '\x1b[1mx\x1b[22m');
});

test('a pipe and a dumb terminal get plain text', () => {
  assert.equal(draw(false, {}), 'x');
  assert.equal(draw(true, { TERM: 'dumb' }), 'x');
});
