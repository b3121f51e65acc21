import assert from 'node:assert/strict';
import { test } from 'node:test';
import { costOf, modelFacts } from './facts.ts';
import { vendors } from './vendors.ts';

test('every model that a vendor offers is in the table', () => {
  for (const { id, defaultModel, alternatives } of vendors.filter((vendor) => vendor.defaultModel)) {
    for (const model of [defaultModel!, ...alternatives]) assert.ok(modelFacts(id, model)?.window, `${id}:${model}`);
  }
});

test('a dated snapshot has the facts of its model', () => {
  assert.equal(modelFacts('openai', 'gpt-6.2-sol-2026-11-01')?.window, 922_000);
});

test('cost follows cache prices and long-context tiers, and is null without a price', () => {
  assert.equal(
    costOf('anthropic', 'claude-sonnet-5-6', {
      inputTokens: 3e6,
      outputTokens: 1e6,
      cacheReadTokens: 1e6,
      cacheWriteTokens: 1e6,
    }),
    14.6,
  );
  assert.equal(costOf('openai', 'gpt-6.2-sol', { inputTokens: 250_000, outputTokens: 0 }), 0.5);
  assert.equal(costOf('openai', 'gpt-6.2-sol', { inputTokens: 500_000, outputTokens: 0 }), 2);
  for (const [vendor, model] of [
    ['qwen', 'qwen3.8-max'],
    ['local', 'm'],
  ] as const)
    assert.equal(costOf(vendor, model, { inputTokens: 1, outputTokens: 1 }), null);
});
