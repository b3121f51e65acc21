import { plural } from '../../../protocol/plural.ts';
import { linesThatFit } from '../../tools/bounds.ts';
import type { ToolContext, ToolOutcome } from '../../tools/tool.ts';
import { describeOutcome, search } from './search.ts';

export async function webSearch(
  { query, limit, provider: named }: { query: string; limit: number; provider?: string },
  { settings, env, mask, signal, maxOutputChars, reportOnce }: ToolContext,
): Promise<ToolOutcome> {
  const outcome = await search(settings.search, { query, limit, env, mask, signal }, named);
  const [first] = outcome.skipped;
  if (first && first.kind !== 'empty') {
    const instead = outcome.provider ? `; ${outcome.provider} answered instead` : '';
    const message = `Search provider ${first.provider} is unavailable${instead}. ${first.reason}`;
    reportOnce({ code: 'search_provider_unavailable', message });
  }
  const parts = describeOutcome(outcome);
  if (!outcome.provider) {
    const output = parts.join('\n');
    const answered = outcome.skipped.find(({ kind }) => kind === 'empty');
    if (!answered) return { output, error: 'No search provider answered.' };
    return `[search via ${answered.provider}]\n${output}\n\nNo results. Try other words.`;
  }
  const shown = linesThatFit(parts, maxOutputChars);
  const left = parts.length - shown.length;
  return shown.join('\n') + (left > 0 ? `\n\n[${plural(left, 'more result')} did not fit]` : '');
}
