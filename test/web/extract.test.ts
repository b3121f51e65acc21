import assert from 'node:assert/strict';
import { test } from 'node:test';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { until } from '../support/sandbox.ts';
import { type Reply, serve, webSession } from './support.ts';

const typed = (type: string, body: Reply['body'], more = {}) => ({ headers: { 'content-type': type, ...more }, body });
const html = (body: Reply['body'], more = {}) => typed('text/html', body, more);
const redirect = (location: string) => ({ status: 302, headers: { location }, body: 'moved' });

/** A session behind a proxy that serves `pages`, keyed by host and path. */
async function browsing(t, pages: Record<string, Reply>, options: any = {}) {
  const proxy = await serve(t, ({ url }) => pages[url.host + url.pathname]);
  // A proxy under a local name must itself get past the guard.
  const env = { HTTP_PROXY: `http://localhost:${proxy.port}`, ...options.env };
  const web = await webSession(t, { ...options, env });
  const extract = (url: string, answer?: any) => web.use('web_extract', { url }, answer);
  return { ...web, proxy, extract };
}

test('pages arrive as Markdown or as they are, whatever their charset and compression', async (t) => {
  const page = '<title>T</title><nav>Menu</nav><main><h1>Peas</h1><p>See <a href="../b_c">this</a>.</main>';
  const markdown = '# Peas\n\nSee [this](http://a.test/b_c).';
  const cases: Record<string, [Reply, string]> = {
    plain: [html(page), markdown],
    gzip: [html(gzipSync(page), { 'content-encoding': 'gzip' }), markdown],
    br: [html(brotliCompressSync(page), { 'content-encoding': 'br' }), markdown],
    untyped: [{ body: `<!DOCTYPE html>${page}` }, markdown],
    header: [typed('Text/HTML; charset="ISO-8859-1"', Buffer.from('\x93caf\xe9\x94', 'latin1')), '“café”'],
    meta: [html(Buffer.from('<meta charset=euc-kr><p>\xc7\xd1\xb1\xdb', 'latin1')), '한글'],
    bom: [typed('text/plain; charset=latin1', Buffer.from('\ufeffé', 'utf16le')), 'é'],
    unknown: [typed('text/plain; charset=klingon', 'é'), 'é'],
    json: [typed('application/problem+json', '{"a": "<b>"}'), '{"a": "<b>"}'],
    markdown: [typed('text/markdown', '# A <b>_b_'), '# A <b>_b_'],
    source: [typed('application/octet-stream', 'int main;'), 'int main;'],
    empty: [html('<script>app()</script>'), 'The page has no text. It may need JavaScript, which is not run.'],
  };
  const pages = Object.entries(cases).map(([name, [reply]]) => [`a.test/x/${name}`, reply]);
  const { extract } = await browsing(t, Object.fromEntries(pages));
  for (const [name, [, text]] of Object.entries(cases)) {
    const { output, error } = await extract(`http://a.test/x/${name}#part`);
    assert.equal(error ?? output, `[http://a.test/x/${name}]\n${text}`);
  }
});

test('what cannot be read is named, with the next step', async (t) => {
  const cases: Record<string, [Reply, RegExp]> = {
    pdf: [{ ...typed('application/pdf', '%PDF'), hold: true }, /binary file \(application\/pdf\)\. Download it/],
    zeros: [{ body: Buffer.alloc(9) }, /binary file \(no type given\)/],
    huge: [typed('text/plain', 'a'.repeat(11e6)), /more than 10 MB/],
    packed: [html(gzipSync(Buffer.alloc(11e6, 'a')), { 'content-encoding': 'gzip' }), /more than 10 MB/],
    damaged: [html('not gzip', { 'content-encoding': 'gzip' }), /damaged gzip body/],
    deep: [html('<div>'.repeat(500_000)), /nested more than 5000 deep/],
    gone: [{ status: 404 }, /HTTP 404\. Check the URL/],
    loop: [redirect('/loop'), /redirects more than 10 times/],
  };
  const pages = Object.entries(cases).map(([name, [reply]]) => [`a.test/${name}`, reply]);
  const { extract } = await browsing(t, Object.fromEntries(pages));
  for (const [name, [, error]] of Object.entries(cases))
    assert.match((await extract(`http://a.test/${name}`)).error, error);
  assert.match((await extract('http://')).error, /Give a URL/);
});

test('a long page comes in parts that fit the limit and add up, from one download', async (t) => {
  const body = `${'a line\n'.repeat(300)}${'🌱'.repeat(1500)}x`;
  const settings = { tools: { max_output_chars: 1501 } };
  const { use, proxy } = await browsing(t, { 'a.test/': typed('text/plain', body) }, { settings });
  let whole = '';
  for (let offset: string | undefined = '0'; offset; ) {
    const { output } = await use('web_extract', { url: 'http://a.test', offset: Number(offset) });
    assert.ok(output.length <= 1501);
    const parts = /^.*?\n(.*?)(?:\n\[characters [^\n]*offset=(\d+)\])?$/s.exec(output)!;
    whole += parts[1];
    offset = parts[2];
  }
  assert.equal(whole, body);
  assert.equal(proxy.seen.length, 1);
  assert.match((await use('web_extract', { url: 'http://a.test', offset: 1e6 })).error, /smaller offset/);
});

test('no spelling or name of the loopback is contacted', async (t) => {
  const inside = await serve(t, () => html('private'));
  const { use } = await webSession(t);
  const hosts = ['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '[::ffff:127.0.0.1]', 'LOCALHOST.'];
  for (const host of [...hosts, 'a.test@127.0.0.1', 'inside.test']) {
    assert.match((await use('web_extract', { url: `http://${host}:${inside.port}/` })).error, /^url_blocked: /, host);
  }
  assert.match((await use('web_extract', { url: 'http://unknown.test' })).error, /could not be reached.*ENOTFOUND/);
  assert.deepEqual(inside.seen, []);
});

test('the guard holds behind a proxy: after redirects, for known names, and where NO_PROXY leads around it', async (t) => {
  const inside = await serve(t, () => html('private'));
  const pages = {
    'a.test/address': redirect(inside.origin),
    'a.test/name': redirect(`http://inside.test:${inside.port}`),
    'a.test/scheme': redirect(`ftp://127.0.0.1:${inside.port}`),
  };
  const { extract, proxy } = await browsing(t, pages, { env: { NO_PROXY: 'turncoat.test' } });
  for (const target of [...Object.keys(pages), `inside.test:${inside.port}`, `turncoat.test:${inside.port}`]) {
    assert.match((await extract(`http://${target}`)).error, /^url_blocked: /, target);
  }
  assert.deepEqual(inside.seen, []);
  assert.deepEqual([...new Set(proxy.seen.map(({ url }) => url.host))], ['a.test']);
});

test('neither a key nor a password leaves in a URL', async (t) => {
  const pages = { 'a.test/': redirect('http://me:secret@b.test/'), 'b.test/': html('there') };
  const { extract, proxy } = await browsing(t, pages, { env: { TAVILY_API_KEY: 'tvly-Dummy-123456' } });
  for (const url of ['a.test/?k=tvly-Dummy-123456', 'a.test/%74vly%252DDummy-123456', 'tvly-Dummy-123456.a.test']) {
    assert.match((await extract(`http://${url}`)).error, /holds a configured key/);
  }
  assert.deepEqual(proxy.seen, []);
  assert.equal((await extract('http://me:secret@a.test/')).output, '[http://b.test/]\nthere');
  assert.doesNotMatch(JSON.stringify(proxy.seen), /secret|authorization/);
});

test('an approval is remembered for its host alone, and a redirect cannot borrow it', async (t) => {
  const pages = {
    'a.test/': html('a'),
    'a.test/same': redirect('/'),
    'a.test/away': redirect('http://b.test/'),
    'b.test/': html('b'),
  };
  const settings = { allowlist: [{ target: 'fetch', pattern: 'c\\.test' }] };
  const { extract, proxy, sandbox } = await browsing(t, pages, { mode: 'accept', settings });
  const { asked } = await extract('http://A.test/', { allow: true, scope: 'project' });
  assert.equal(asked[0].scopeHint, 'fetch a.test');
  assert.equal(JSON.parse(sandbox.read('.snowpea/settings.json')).allowlist[0].target, 'fetch');
  const same = await extract('http://a.test/same');
  assert.deepEqual([same.ok, same.asked], [true, []]);
  assert.deepEqual((await extract('http://c.test')).asked, []);
  for (const host of ['b.test', 'a.test.b.test', 'c.test.b.test', 'a.test:8080', 'a.test@b.test']) {
    assert.equal((await extract(`http://${host}/`)).asked.length, 1, host);
  }
  assert.match((await extract('http://a.test/away')).error, /call web_extract with http:\/\/b\.test\/$/);
  assert.ok(proxy.seen.every(({ url }) => !url.host.endsWith('b.test')));
  await extract('http://b.test/', { allow: true, scope: 'session' });
  assert.equal((await extract('http://a.test/away')).output, '[http://b.test/]\nb');
});

test('an interrupt ends a download that never finishes', async (t) => {
  const { plan, session, proxy } = await browsing(t, { 'a.test/': { ...html('start'), hold: true } });
  plan('web_extract', { url: 'http://a.test' });
  const turnId = await session.prompt('go');
  await until(() => proxy.seen.length);
  await session.client.call('session.interrupt', { sessionId: session.sessionId });
  assert.equal(await session.ended(turnId), 'interrupted');
  assert.equal(session.payloads('tool.result')[0].error, 'Interrupted.');
});
