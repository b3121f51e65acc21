import type { Usage } from '../../protocol/events.ts';
import { modelTable } from './model-table.ts';
import { EFFORTS, type Effort } from './provider.ts';

/** US dollars per million tokens, for requests with more than `above` input tokens. */
type PriceTier = [above: number, input: number, output: number, cacheRead: number, cacheWrite: number];

export interface ModelFacts {
  window: number;
  maxOutput: number;
  vision: boolean;
  /** Whether thinking is steered by a level or by a number of tokens. Absent when the model does not think. */
  reasoning?: 'effort' | 'budget';
  efforts?: Effort[];
  prices?: PriceTier[];
}

/** Each vendor's part of the table is compiled when it is first asked for. */
const loaded = new Map<string, Map<string, ModelFacts>>();

export function modelFacts(provider: string, model: string): ModelFacts | undefined {
  let models = loaded.get(provider);
  if (!models) {
    const rows = Object.entries(modelTable[provider]?.() ?? {});
    models = new Map(rows.map(([id, facts]) => [id.toLowerCase(), facts]));
    loaded.set(provider, models);
  }
  const id = model.toLowerCase();
  // A dated snapshot, or an OpenRouter variant such as `:nitro`, has the facts of its model.
  return models.get(id) ?? models.get(id.replace(/-\d{4}-?\d\d-?\d\d$|:(?!free$)\w+$/, ''));
}

/** What one request cost in US dollars, or null when the price is unknown. */
export function costOf(provider: string, model: string, usage: Usage): number | null {
  const tier = modelFacts(provider, model)?.prices?.findLast(([above]) => above === 0 || usage.inputTokens > above);
  if (!tier) return null;
  const [, input, output, cacheRead, cacheWrite] = tier;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  // A cache price of 0 means that the vendor has no separate one.
  const cached = cacheReadTokens * (cacheRead || input) + cacheWriteTokens * (cacheWrite || input);
  return ((inputTokens - cacheReadTokens - cacheWriteTokens) * input + cached + outputTokens * output) / 1e6;
}

/** The lowest of `levels` that is at least `wanted`, else the highest. */
export function nearestEffort(wanted: Effort | undefined, levels: Effort[]): Effort | undefined {
  return wanted && (levels.find((level) => EFFORTS.indexOf(level) >= EFFORTS.indexOf(wanted)) ?? levels.at(-1));
}
