import type { Environment } from '../../../protocol/home.ts';
import { parseJson } from '../../providers/json.ts';
import { clip } from '../../tools/bounds.ts';
import { download, webError } from '../download.ts';
import { KEY_REFUSED, QUOTA_SPENT, SNIPPET_CHARS, searchApis } from './apis.ts';
import { checkedBaseUrl } from './endpoint.ts';
import type { SearchAccount } from './providers.ts';

const TIMEOUT_MS = 15_000;
const LINE_CHARS = 200;

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
}

export interface Query {
  query: string;
  limit: number;
  env: Environment;
  mask(text: string): string;
  signal?: AbortSignal;
}

/** Asks one provider once. Throws with the cause and the next step. */
export async function askProvider(account: SearchAccount, asked: Query): Promise<SearchResult[]> {
  const { query, limit, env, mask, signal } = asked;
  const { provider, key } = account;
  const api = searchApis[provider.id];
  const { path, headers, body } = api.request(query, limit, key);
  const url = new URL(checkedBaseUrl(account) + path);
  const answer = await download({
    url,
    headers: { accept: 'application/json', ...headers },
    body: body && JSON.stringify(body),
    env,
    signal,
    timeoutMs: TIMEOUT_MS,
  });
  const { status } = answer;
  const text = answer.body.toString();
  const line = (value: unknown, length: number): string =>
    typeof value === 'string' ? clip(mask(value).replace(/\s+/g, ' ').trim(), length) : '';
  const checkAddress = `Check the address in search.credentials.${provider.id}.base_url.`;

  if (status !== 200) {
    const detail = line(messageIn(parseJson(text)), LINE_CHARS);
    const next = status < 400 || status === 404 ? checkAddress : 'Try again later.';
    const other = `It answered HTTP ${status}${detail && ` (${detail})`}. ${next}`;
    throw webError(api.refusal?.(status, text) ?? usualRefusal(status, account) ?? other);
  }
  const results = api.results(text);
  if (!results) throw webError(`${url.host} did not answer as ${provider.label} does. ${checkAddress}`);
  return results
    .flatMap((result) => {
      const link = typeof result.url === 'string' ? URL.parse(mask(result.url)) : null;
      return link && /^https?:$/.test(link.protocol) ? { ...result, link } : [];
    })
    .slice(0, limit)
    .map(({ title, link, snippet }) => ({
      title: line(title, LINE_CHARS) || link.host,
      url: link.href,
      snippet: line(snippet, SNIPPET_CHARS),
    }));
}

function usualRefusal(status: number, { provider }: SearchAccount): string | undefined {
  if (status === 429) return 'It is limiting the rate of requests. Wait, then try again.';
  if (provider.needs !== 'key') return undefined;
  return status === 402 ? QUOTA_SPENT : status === 401 || status === 403 ? KEY_REFUSED : undefined;
}

/** Providers nest their message under `error`, `detail` or both. */
function messageIn(value: unknown, depth = 3): unknown {
  if (typeof value !== 'object' || value === null || depth === 0) return value;
  const { error, detail, message } = value as Record<string, unknown>;
  return messageIn(error ?? detail ?? message, depth - 1);
}
