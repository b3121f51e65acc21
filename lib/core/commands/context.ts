import { compact } from '../agent/compaction.ts';
import type { SessionState } from '../session/session-state.ts';
import type { Command } from './command.ts';
import { list } from './markdown.ts';

const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

function describeCost(costUsd: number, { priced, unpriced, plan }: SessionState['requests']): string {
  if (priced + unpriced === 0 && plan > 0) return 'covered by your plan';
  if (priced + plan === 0 && unpriced > 0) return 'unknown: the model has no listed price';
  return [
    `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)} at list prices`,
    unpriced > 0 && `, plus ${unpriced} of the requests at an unknown price`,
    plan > 0 && `; your plan covered ${plan} of the requests`,
  ]
    .filter(Boolean)
    .join('');
}

export const contextCommands: Command[] = [
  {
    name: 'compact',
    usage: '[instructions]',
    summary: 'summarise the conversation so far and continue with the summary',
    queued: true,
    async run(instructions, { session, signal }) {
      const result = await compact(session, session.endpoint(), { auto: false, instructions }, signal);
      return result ? undefined : 'There is nothing to compact yet.';
    },
  },
  {
    name: 'cost',
    summary: "show this session's tokens, cache hits and cost",
    run(_args, { session: { state } }) {
      const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = state.usage;
      const { priced, unpriced, plan } = state.requests;
      const hitRate = Math.round((cacheReadTokens / (inputTokens || 1)) * 100);
      return list([
        `Requests: ${grouped(priced + unpriced + plan)}`,
        `Input: ${grouped(inputTokens)} tokens; ${grouped(cacheReadTokens)} read from the cache (${hitRate}%), ${grouped(cacheWriteTokens)} written to it`,
        `Output: ${grouped(outputTokens)} tokens`,
        `Cost: ${describeCost(costUsd, state.requests)}`,
      ]);
    },
  },
];
