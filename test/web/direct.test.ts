// Without a proxy a page must have a public address, so here one is taken to be the test's own server.
import assert from 'node:assert/strict';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { type TestContext, test } from 'node:test';
import { fetchPage } from '../../lib/core/web/extract/fetch-page.ts';
import { type Reply, serve } from './support.ts';

const PUBLIC = '93.184.215.14';

async function site(t: TestContext, pages: Record<string, Reply>) {
  const server = await serve(t, ({ url }) => pages[url.pathname]);
  t.mock.method(dns, 'lookup', (_name, _options, done) =>
    process.nextTick(done, null, [{ address: PUBLIC, family: 4 }]),
  );
  syncBuiltinESMExports();
  const approved: string[] = [];
  const { connect } = Socket.prototype;
  t.mock.method(Socket.prototype, 'connect', function (this: Socket, [{ lookup, host, port }]) {
    // The guard has its say, and whatever it says the socket goes to the loopback.
    const diverted = (name, options, done) =>
      lookup(name, { ...options, all: true }, (error, found) => {
        approved.push(...found.map(({ address }) => address));
        done(error, '127.0.0.1', 4);
      });
    return connect.call(this, { host, port, lookup: diverted, autoSelectFamily: false });
  });
  const context: any = { env: {}, signal: new AbortController().signal, mask: (text) => text };
  const read = (path: string) => fetchPage(new URL(`http://pages.test:${server.port}${path}`), context);
  return { ...server, approved, read };
}

const headers = { 'content-type': 'text/plain' };

test('a name with a public address is read without a proxy, through its redirects', async (t) => {
  const { read, approved, seen, port } = await site(t, {
    '/old': { status: 301, headers: { location: '/new' } },
    '/new': { headers, body: 'Peas' },
  });
  const { url, text } = await read('/old');
  assert.deepEqual([url.pathname, text], ['/new', 'Peas']);
  assert.deepEqual([...new Set(approved)], [PUBLIC]);
  assert.equal(seen[1]!.headers.host, `pages.test:${port}`);
});

test('the 30 seconds of a download cover its redirects too', async (t) => {
  const pages = {
    get '/slow'() {
      t.mock.timers.setTime(Date.now() + 29_800);
      return { status: 302, headers: { location: '/endless' } };
    },
    '/endless': { headers, body: 'start', hold: true },
  };
  const { read } = await site(t, pages);
  const timers = t.mock.method(globalThis, 'setTimeout');
  t.mock.timers.enable({ apis: ['Date'] });
  await assert.rejects(read('/slow'), /pages\.test:\d+ did not answer in time/);
  const delays = timers.mock.calls.map((call) => call.arguments[1]);
  assert.deepEqual([delays.includes(30_000), delays.includes(200)], [true, true]);
});
