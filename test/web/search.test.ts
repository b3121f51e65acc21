import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createSandbox } from '../support/sandbox.ts';
import { type Reply, serve, webSession, withoutRealNames } from './support.ts';

const KEYS = { BRAVE_API_KEY: 'brave-dummy-1', TAVILY_API_KEY: 'tavily-dummy-1', EXA_API_KEY: 'exa-dummy-1' };
const hit = { title: 'Peas & pods', url: 'https://peas.test/a?b=1' };
const duck = (target: string, title: string, snippet: string) =>
  `<div class="result"><a class="result__a" href="//duckduckgo.com/l/?uddg=${encodeURIComponent(target)}&amp;rut=1">${title}</a>
   <a class="result__snippet">${snippet}</a></div>`;
const ANSWERS: Record<string, Reply> = {
  ddgs: {
    body: duck('https://duckduckgo.com/y.js?ad=1', 'Buy', 'now') + duck(hit.url, 'Peas &amp; pods', 'All <b>green</b>'),
  },
  brave_free: { body: { type: 'search', web: { results: [{ ...hit, description: 'All <strong>green</strong>' }] } } },
  tavily: { body: { results: [null, { url: 'javascript:x' }, { ...hit, content: 'All\ngreen' }] } },
  searxng: { body: { results: [{ ...hit, content: 'All green' }, hit, hit] } },
  exa: { body: { results: [{ ...hit, text: 'All green' }] } },
};
const RESULT = '\n\n1. Peas & pods\nhttps://peas.test/a?b=1\nAll green';

/** Every provider on one server of ours. `replies` replaces their answers. */
async function providers(t) {
  const replies: Record<string, Reply> = {};
  const idOf = (url: URL) => url.pathname.split('/')[1]!;
  const { origin, seen } = await serve(t, ({ url }) => replies[idOf(url)] ?? ANSWERS[idOf(url)]);
  const credentials = Object.fromEntries(Object.keys(ANSWERS).map((id) => [id, { base_url: `${origin}/${id}/` }]));
  const settings = (more = {}) => ({ search: { credentials, ...more } });
  return { replies, seen, origin, settings, asked: () => seen.splice(0).map(({ url }) => idOf(url)) };
}

async function commandLine(t) {
  const sandbox = createSandbox(t);
  withoutRealNames(sandbox);
  return { sandbox, ...(await providers(t)) };
}

test('each provider is asked in its own way, and gives the same result', async (t) => {
  const { sandbox, settings, seen } = await commandLine(t);
  const expected = {
    ddgs: ['/html/?q=a%26b+%C3%A9', {}, ''],
    brave_free: ['/res/v1/web/search?q=a%26b+%C3%A9&count=5', { 'x-subscription-token': 'brave-dummy-1' }, ''],
    tavily: ['/search', { authorization: 'Bearer tavily-dummy-1' }, '{"query":"a&b é","max_results":5}'],
    searxng: ['/search?q=a%26b+%C3%A9&format=json', {}, ''],
    exa: [
      '/search',
      { 'x-api-key': 'exa-dummy-1' },
      '{"query":"a&b é","numResults":5,"contents":{"text":{"maxCharacters":500}}}',
    ],
  };
  for (const [provider, request] of Object.entries(expected)) {
    sandbox.writeSettings(settings({ provider }));
    const { code, stdout } = await sandbox.run(['search', 'test', 'a&b', 'é'], { env: KEYS });
    assert.equal(code, 0);
    assert.ok(stdout.startsWith(`[search via ${provider}]${RESULT}\n`), stdout);
    const { url, headers, body } = seen.at(-1)!;
    const keyed = Object.fromEntries(Object.entries(headers).filter(([, value]) => value!.includes('dummy')));
    assert.deepEqual([url.pathname.slice(provider.length + 1) + url.search, keyed, body], request);
  }
  assert.equal(existsSync(join(sandbox.home, 'run')), false);
});

test('each refusal is named with its next step, and search test then exits 2', async (t) => {
  const { sandbox, settings, replies } = await commandLine(t);
  sandbox.writeSettings(settings({ provider: 'exa' }));
  const rounds: Record<string, [Reply, RegExp]>[] = [
    {
      exa: [{ status: 401 }, /refused the key.*setup search/],
      ddgs: [{ status: 202 }, /captcha/],
      brave_free: [{ status: 422, body: { error: { code: 'SUBSCRIPTION_TOKEN_INVALID' } } }, /refused the key/],
      tavily: [{ status: 432 }, /quota is used up/],
      searxng: [{ status: 403 }, /search\.formats/],
    },
    {
      exa: [{ status: 402 }, /quota is used up/],
      ddgs: [{ body: '<h1>Hotel wifi</h1>' }, /did not answer as DuckDuckGo does/],
      brave_free: [{ body: { type: 'search' } }, /found nothing/],
      tavily: [{ status: 400, body: { detail: { error: 'bad tavily-dummy-1' } } }, /400 \(bad \[masked key\]\)/],
      searxng: [{ status: 301, headers: { location: '/ddgs' } }, /301.*base_url/],
    },
  ];
  for (const round of rounds) {
    for (const [id, [reply]] of Object.entries(round)) replies[id] = reply;
    const { code, stdout } = await sandbox.run(['search', 'test', 'peas', '--json'], { env: KEYS });
    const { ok, provider, skipped } = JSON.parse(stdout);
    assert.deepEqual([code, ok, provider], [2, false, null]);
    assert.deepEqual(
      skipped.map((skip) => skip.provider),
      Object.keys(round),
    );
    for (const skip of skipped) assert.match(skip.reason, round[skip.provider]![1]);
  }
});

test('with fallback off, a query reaches only the chosen provider', async (t) => {
  const { settings, replies, asked } = await providers(t);
  const { use } = await webSession(t, { settings: settings({ provider: 'searxng', fallback: false }), env: KEYS });
  replies.searxng = { status: 500 };
  assert.equal((await use('web_search', { query: 'peas', provider: 'ddgs' })).error, 'No search provider answered.');
  assert.deepEqual(asked(), ['searxng']);
});

test('a fallback is named in every output, and reported once in a session', async (t) => {
  const { settings, replies, asked } = await providers(t);
  const { use, session, sandbox } = await webSession(t, { settings: settings({ provider: 'exa' }) });
  const listed = (await sandbox.json(['tools', 'list'])).find(({ name }) => name === 'web_search');
  assert.deepEqual([listed.provider, listed.permissionTag, asked()], ['exa → ddgs', 'network', []]);
  const skipped = '[skipped exa: It has no key. Set EXA_API_KEY, or run `snowpea setup search`.]';
  assert.equal((await use('web_search', { query: 'peas' })).output, `[search via ddgs]\n${skipped}${RESULT}`);
  replies.ddgs = { body: '<div class="no-results">No results.</div>' };
  const { output } = await use('web_search', { query: 'peas', limit: 1 });
  assert.match(output, /^\[search via searxng\]\n\[skipped exa.*\n\[skipped ddgs: It found nothing/);
  assert.ok(output.endsWith(RESULT));
  assert.deepEqual(
    session.payloads('error').map(({ code }) => code),
    ['search_provider_unavailable'],
  );
  assert.deepEqual(
    session.payloads('turn.done').map(({ reason }) => reason),
    ['complete', 'complete'],
  );
});

test('a paid key in the environment is not spent, and no key goes out in a query', async (t) => {
  const { settings, replies, asked } = await providers(t);
  const { use } = await webSession(t, { settings: settings(), env: KEYS });
  assert.match((await use('web_search', { query: 'what is exa-dummy-1' })).error, /holds a configured key/);
  assert.match((await use('web_search', { query: 'peas', provider: 'bing' })).error, /Use one of ddgs, /);
  for (const id of ['ddgs', 'brave_free', 'tavily', 'searxng']) replies[id] = { status: 503 };
  assert.match((await use('web_search', { query: 'peas', provider: 'exa' })).output, /skipped exa: It is a paid/);
  assert.deepEqual(asked(), ['ddgs', 'brave_free', 'tavily', 'searxng']);
  assert.equal((await use('shell', { command: 'echo $BRAVE_API_KEY' })).output.trim(), '[masked key]');
});

test('set-up saves only what can be used, and the next search uses it', async (t) => {
  const { settings, origin, seen } = await providers(t);
  const { use, session, sandbox } = await webSession(t, { settings: settings() });
  const setUp = (params) => session.client.call('search.setup', params);
  await assert.rejects(setUp({ provider: 'tavily' }), /needs a key.*TAVILY_API_KEY/);
  await assert.rejects(setUp({ provider: 'tavily', key: 'two words' }), /holds a space/);
  await assert.rejects(setUp({ provider: 'searxng', baseUrl: 'ftp://a.test' }), /not http or https/);
  await setUp({ provider: ' Tavily', key: ' saved-dummy-1\n', baseUrl: `${origin}/tavily/search?q=x` });
  const listing = await session.client.call('search.providers', {});
  assert.deepEqual(
    listing.filter((row) => row.default).map((row) => [row.provider, row.configured]),
    [['tavily', true]],
  );
  assert.equal(
    JSON.parse(sandbox.read(join(sandbox.home, 'settings.json'))).search.credentials.tavily.base_url,
    `${origin}/tavily`,
  );
  assert.equal((await use('web_search', { query: 'peas' })).output, `[search via tavily]${RESULT}`);
  assert.equal(seen[0]!.headers.authorization, 'Bearer saved-dummy-1');
});

test('the first request, web tools included, stays under 10 KB', async (t) => {
  const { session, model } = await webSession(t);
  await session.turn('hello');
  const [{ toolNames, bytes }] = model.requests as any;
  assert.ok(toolNames.includes('web_search') && toolNames.includes('web_extract'));
  assert.ok(bytes < 10_000, `${bytes} bytes`);
  t.diagnostic(`${bytes} bytes`);
});
