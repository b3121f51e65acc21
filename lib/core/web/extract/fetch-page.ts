import { proxyFor } from '../../providers/transport/dispatcher.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { download, type ResponseHead, webError } from '../download.ts';
import { refuseKeys } from '../outgoing.ts';
import { mayBeText, readText } from './content.ts';
import { convertInThread } from './convert.ts';
import { literalAddress, publicUrl } from './public-url.ts';
import { publicLookup, refuseKnownPrivate } from './resolve.ts';

const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const ACCEPT = 'text/markdown, text/html;q=0.9, text/*;q=0.8, application/json;q=0.8, */*;q=0.1';

export interface Page {
  /** Where the redirects ended. */
  url: URL;
  text: string;
}

const succeeded = ({ status }: ResponseHead): boolean => status >= 200 && status < 300;

/** Follows redirects as far as the guard and the user's rules allow, and returns the page as text or Markdown. */
export async function fetchPage(first: URL, { env, signal, mask, allows }: ToolContext): Promise<Page> {
  const deadline = Date.now() + TIMEOUT_MS;
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (proxyFor(url, env) && !literalAddress(url)) await refuseKnownPrivate(url.hostname);
    const response = await download({
      url,
      headers: { accept: ACCEPT },
      env,
      signal,
      lookup: publicLookup,
      timeoutMs: Math.max(1, deadline - Date.now()),
      wanted: (head) => succeeded(head) && mayBeText(head),
    });
    if (succeeded(response)) {
      const { text, isHtml } = readText(response, url);
      return { url, text: isHtml ? await convertInThread({ html: text, url: url.href }, signal) : text };
    }
    // Headers arrive as Latin-1, but servers send a location's UTF-8 unescaped.
    const location = Buffer.from(response.header('location'), 'latin1').toString();
    if (!REDIRECTS.includes(response.status) || !location) {
      throw webError(`${url.href} answered HTTP ${response.status}. ${nextStep(response.status)}`);
    }
    refuseKeys('URL', location, mask);
    const next = publicUrl(location, url);
    if (next.host !== first.host && !(await allows([{ kind: 'fetch', host: next.host }]))) {
      throw webError(`${url.href} redirects to another host. To ask for that one, call web_extract with ${next.href}`);
    }
    url = next;
  }
  throw webError(`${first.href} redirects more than ${MAX_REDIRECTS} times. It may need cookies; try another source.`);
}

function nextStep(status: number): string {
  if (status === 401 || status === 403) return 'It needs a login or refuses programs; try another source.';
  if (status === 407) return 'Put the proxy’s user name and password in HTTP_PROXY.';
  return status === 429 || status >= 500 ? 'Try again later.' : 'Check the URL.';
}
