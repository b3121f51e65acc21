import { DomUtils, parseDocument } from 'htmlparser2';
import { parseJson } from '../../providers/json.ts';
import { head } from '../../tools/bounds.ts';
import { duckDuckGoResults } from './duckduckgo.ts';
import type { SearchProviderId } from './providers.ts';

export const SNIPPET_CHARS = 500;
const BRAVE_QUERY_CHARS = 400;

/** As the provider sent it, so any field may be missing or of another type. */
export interface RawResult {
  title?: unknown;
  url?: unknown;
  snippet?: unknown;
}

interface SearchApi {
  request(
    query: string,
    limit: number,
    key?: string,
  ): { path: string; headers?: Record<string, string>; body?: object };
  /** Undefined when the text is not this provider's kind of answer. */
  results(text: string): RawResult[] | undefined;
  /** The provider's own ways to refuse, where HTTP's usual meanings do not tell. */
  refusal?(status: number, text: string): string | undefined;
}

export const KEY_REFUSED = 'It refused the key. Save another with `snowpea setup search`.';
export const QUOTA_SPENT =
  'The quota is used up. Check the plan, or choose another provider with `snowpea setup search`.';

const withQuery = (path: string, parameters: Record<string, string>): string =>
  `${path}?${new URLSearchParams(parameters)}`;

function listed(list: unknown, snippetField: string): RawResult[] | undefined {
  if (!Array.isArray(list)) return undefined;
  return list.map((entry) => ({ title: entry?.title, url: entry?.url, snippet: entry?.[snippetField] }));
}

const resultsWith = (snippetField: string) => (text: string) =>
  listed((parseJson(text) as { results?: unknown } | undefined)?.results, snippetField);

const withoutMarkup = (html: unknown): string =>
  typeof html === 'string' ? DomUtils.textContent(parseDocument(head(html, 4 * SNIPPET_CHARS))) : '';

export const searchApis: Record<SearchProviderId, SearchApi> = {
  ddgs: {
    request: (q) => ({ path: withQuery('/html/', { q }), headers: { accept: 'text/html' } }),
    results: duckDuckGoResults,
    refusal: (status) =>
      status === 202 || status === 403
        ? 'It asked for a captcha. Wait a while, or choose another provider with `snowpea setup search`.'
        : undefined,
  },
  brave_free: {
    request: (query, limit, key = '') => ({
      path: withQuery('/res/v1/web/search', { q: head(query, BRAVE_QUERY_CHARS), count: `${limit}` }),
      headers: { 'x-subscription-token': key },
    }),
    results(text) {
      const answer = parseJson(text) as { type?: unknown; web?: { results?: unknown } } | undefined;
      // A search that finds nothing has no `web` at all.
      const results = listed(answer?.web?.results ?? (answer?.type === 'search' && []), 'description');
      return results?.map(({ title, url, snippet }) => ({
        title: withoutMarkup(title),
        url,
        snippet: withoutMarkup(snippet),
      }));
    },
    refusal: (_status, text) =>
      text.includes('SUBSCRIPTION_TOKEN_INVALID')
        ? KEY_REFUSED
        : text.includes('QUOTA_LIMITED')
          ? QUOTA_SPENT
          : undefined,
  },
  tavily: {
    request: (query, limit, key) => ({
      path: '/search',
      headers: { authorization: `Bearer ${key}` },
      body: { query, max_results: limit },
    }),
    results: resultsWith('content'),
    refusal: (status) => (status === 432 || status === 433 ? QUOTA_SPENT : undefined),
  },
  searxng: {
    request: (q) => ({ path: withQuery('/search', { q, format: 'json' }) }),
    results: resultsWith('content'),
    refusal: (status) =>
      status === 403 ? 'The instance does not serve JSON. Add json to search.formats in its settings.yml.' : undefined,
  },
  exa: {
    request: (query, limit, key = '') => ({
      path: '/search',
      headers: { 'x-api-key': key },
      body: { query, numResults: limit, contents: { text: { maxCharacters: SNIPPET_CHARS } } },
    }),
    results: resultsWith('text'),
  },
};
