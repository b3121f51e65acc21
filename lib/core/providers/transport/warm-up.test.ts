import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cachedDataVersionTag } from 'node:v8';
import Agent from 'undici/lib/dispatcher/agent.js';
import { warmUp } from './warm-up.ts';

test('compiles the parser under other flags, then leaves code caches valid', async (t) => {
  const usual = cachedDataVersionTag();
  const tags: number[] = [];
  const { WebAssembly } = globalThis as any;
  const { Module } = WebAssembly;
  t.after(() => (WebAssembly.Module = Module));
  WebAssembly.Module = new Proxy(Module, {
    construct(target, args) {
      tags.push(cachedDataVersionTag());
      return new target(...args);
    },
  });
  warmUp(Agent);
  await new Promise(setImmediate);
  assert.deepEqual(
    tags.map((tag) => tag === usual),
    [false],
  );
  assert.equal(cachedDataVersionTag(), usual);
});
