import type { ModelFacts } from '../facts.ts';
import type { Effort, Endpoint, ModelRequest } from '../provider.ts';
import type { HttpRequest } from '../transport/exchange.ts';
import type { Vendor } from '../vendors.ts';
import type { Draft } from './draft.ts';

/** The model that a request is written for, and what it takes. */
export interface Target extends Endpoint {
  vendor: Vendor;
  vision: boolean;
  reasoning: ModelFacts['reasoning'];
  /** A level that this model has. */
  effort: Effort | undefined;
  /** Undefined leaves the limit to the server. */
  maxTokens: number | undefined;
}

export interface WireFormat<Event = never> {
  /** One JSON document a line, in place of server-sent events. */
  jsonLines?: true;
  request(target: Target, request: ModelRequest): Pick<HttpRequest, 'url' | 'headers' | 'body'>;
  /** Returns a function that takes each event of one reply, or the whole reply from a server that does not stream. */
  reader(draft: Draft): (event: Event) => void;
}

const THINKING_BUDGETS: Record<Effort, number> = { low: 2048, medium: 6144, high: 12288, xhigh: 18432, max: 24576 };

/** Thinking counts against the output limit, so it gets at most three quarters of it. */
export function thinkingBudget({ effort = 'medium' }: ModelRequest, maxTokens: number): number {
  return Math.min(THINKING_BUDGETS[effort], Math.floor(maxTokens * 0.75));
}
