import { DomUtils, parseDocument } from 'htmlparser2';
import type { RawResult } from './apis.ts';

/** A results page is some 30 KB; anything far longer is not one, and is not worth the daemon's time. */
const MAX_PAGE_CHARS = 200_000;

/** The results on DuckDuckGo's HTML page, without advertisements. Undefined when it is another kind of page. */
export function duckDuckGoResults(html: string): RawResult[] | undefined {
  const results: RawResult[] = [];
  let isResultsPage = false;
  for (const element of DomUtils.findAll(() => true, parseDocument(html.slice(0, MAX_PAGE_CHARS)).children)) {
    const classes = element.attribs.class?.split(/\s+/) ?? [];
    const last = results.at(-1);
    if (classes.includes('result__a')) {
      results.push({ title: DomUtils.textContent(element), url: destination(element.attribs.href ?? '') });
    } else if (last && classes.includes('result__snippet')) last.snippet = DomUtils.textContent(element);
    isResultsPage ||= classes.some((name) => /^(results|result__a|no-results)$/.test(name));
  }
  return isResultsPage ? results : undefined;
}

/** Links lead through a redirector, and advertisements through `y.js`. */
function destination(href: string): string | undefined {
  const link = URL.parse(href, 'https://duckduckgo.com');
  const target = link?.searchParams.get('uddg') ?? link?.href;
  return target?.includes('//duckduckgo.com/y.js') ? undefined : target;
}
