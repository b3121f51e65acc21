import { describeFailure, SnowpeaError } from '../../../protocol/errors.ts';
import { refuseKeys } from '../outgoing.ts';
import { askProvider, type Query, type SearchResult } from './ask-provider.ts';
import { type SearchSettings, searchOrder } from './providers.ts';

const MAX_RESULTS = 20;
const MAX_QUERY_CHARS = 2000;

export interface Skip {
  provider: string;
  /** `unusable` was never asked. */
  kind: 'unusable' | 'failed' | 'empty';
  reason: string;
}

export interface SearchOutcome {
  /** Who answered with results. */
  provider: string | null;
  results: SearchResult[];
  /** Those before it, in order. */
  skipped: Skip[];
}

/** Asks one provider after another until one has results. */
export async function search(settings: SearchSettings, asked: Query, named?: string): Promise<SearchOutcome> {
  const query = asked.query.trim().toWellFormed();
  if (!query || query.length > MAX_QUERY_CHARS) {
    throw new SnowpeaError('invalid_params', `Give a query of 1 to ${MAX_QUERY_CHARS} characters.`);
  }
  refuseKeys('query', query, asked.mask);
  const skipped: Skip[] = [];
  for (const account of searchOrder(settings, asked.env, named)) {
    const provider = account.provider.id;
    if (account.problem) {
      skipped.push({ provider, kind: 'unusable', reason: account.problem });
      continue;
    }
    try {
      const results = await askProvider(account, { ...asked, query, limit: Math.min(asked.limit, MAX_RESULTS) });
      if (results.length > 0) return { provider, results, skipped };
      skipped.push({ provider, kind: 'empty', reason: 'It found nothing.' });
    } catch (error) {
      asked.signal?.throwIfAborted();
      skipped.push({ provider, kind: 'failed', reason: asked.mask(describeFailure(error).message) });
    }
  }
  return { provider: null, results: [], skipped };
}

const describeSkip = ({ provider, reason }: Skip): string => `[skipped ${provider}: ${reason}]`;

export function describeOutcome({ provider, results, skipped }: SearchOutcome): string[] {
  return [
    ...(provider ? [`[search via ${provider}]`] : []),
    ...skipped.map(describeSkip),
    ...results.map(({ title, url, snippet }, index) => `\n${index + 1}. ${title}\n${url}\n${snippet}`.trimEnd()),
  ];
}
