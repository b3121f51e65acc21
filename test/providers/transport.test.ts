import assert from 'node:assert/strict';
import dns from 'node:dns';
import { once } from 'node:events';
import { test } from 'node:test';
import { until } from '../support/sandbox.ts';
import { connect, endpointAt, send, serve, sse } from './support.ts';

const says = (content: string) => sse({ choices: [{ delta: { content }, finish_reason: 'stop' }] }, '[DONE]');
const kimiAt = (base_url: string, env = {}) => endpointAt('kimi', 'mock', { base_url, api_key: 'dummy-key' }, env);

test('requests share one connection', async (t) => {
  const { server, url } = await serve(t, (_request, response) => response.end(says('hi')));
  let connections = 0;
  server.on('connection', () => connections++);
  for (let round = 0; round < 6; round++) {
    await send(kimiAt(url));
    await new Promise(setImmediate);
  }
  assert.equal(connections, 1);
});

test('a reply is whole at its last event, even if the server keeps the response open', async (t) => {
  let closed = false;
  const { url } = await serve(t, (_request, response) => response.on('close', () => (closed = true)).write(says('hi')));
  assert.equal((await send(kimiAt(url))).text, 'hi');
  await until(() => closed);
});

for (const connection of ['keep-alive', 'close']) {
  test(`a fast trickle arrives whole and in order, twice over, with connection: ${connection}`, async (t) => {
    const words = Array.from({ length: 250 }, (_, index) => `말${index} `);
    const { url } = await serve(t, (_request, response) => {
      const left = [...words];
      response.writeHead(200, { connection });
      const timer = setInterval(() => {
        if (left.length > 0) return response.write(sse({ choices: [{ delta: { content: left.shift() } }] }));
        clearInterval(timer);
        response.end(says('end'));
      }, 2);
    });
    for (let round = 0; round < 2; round++) assert.equal((await send(kimiAt(url))).text, `${words.join('')}end`);
  });
}

test('a redirect is reported, and the key does not follow it', async (t) => {
  let followed = false;
  const elsewhere = await serve(t, (_request, response) => {
    followed = true;
    response.end();
  });
  const { endpoint } = await connect(t, { vendor: 'kimi' }, [{ status: 307, headers: { location: elsewhere.url } }]);
  await assert.rejects(send(endpoint), { fault: 'rejected', message: new RegExp(`redirects to ${elsewhere.url}`) });
  assert.equal(followed, false);
});

test('a local server that is not running says what to start, and is not retried', async (t) => {
  const { server, url } = await serve(t, () => {});
  await once(server.close(), 'close');
  const message = /^Nothing is listening at http:\/\/127\.0\.0\.1:\d+\. Start the model server/;
  await assert.rejects(send(endpointAt('local', 'm', { base_url: url })), { fault: 'rejected', message });
});

test('https to a plain server names the mistake', async (t) => {
  const { port } = await serve(t, () => {});
  await assert.rejects(send(kimiAt(`https://127.0.0.1:${port}`)), {
    fault: 'rejected',
    message: /does not speak https/,
  });
});

for (const [what, status, piece, fault] of [
  ['error body', 500, 'x'.repeat(65_536), 'transient'],
  ['line', 200, 'x'.repeat(65_536), 'rejected'],
  ['reply', 200, sse({ choices: [{ delta: { content: 'x'.repeat(65_536) } }] }), 'rejected'],
] as const) {
  test(`an endless ${what} ends in one short line`, async (t) => {
    const { url } = await serve(t, (_request, response) => {
      response
        .writeHead(status)
        .on('drain', () => response.write(piece))
        .write(piece + piece);
    });
    await assert.rejects(send(kimiAt(url)), { fault, message: /^.{20,400}$/ });
  });
}

test("the client's proxy variables decide the route", async (t) => {
  const seen: string[] = [];
  const model = await serve(t, (_request, response) => response.end(says('direct')));
  const proxy = await serve(t, ({ url, headers }, response) => {
    seen.push(`${url} ${headers['proxy-authorization']}`);
    response.end(says('proxied'));
  });
  proxy.server.on('connect', ({ url, headers }, socket) => {
    seen.push(`CONNECT ${url} ${headers.authorization}`);
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
  // Every name leads to this test's own servers.
  t.mock.method(dns, 'lookup', (_host: string, options: any, done: any) =>
    options.all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4),
  );
  const host = `api.model.test:${model.port}`;
  const HTTP_PROXY = `user:secret@127.0.0.1:${proxy.port}`;
  const route = async (url: string, env: object) => (await send(kimiAt(url, env))).text;

  assert.equal(await route(`http://${host}`, { HTTP_PROXY }), 'proxied');
  assert.equal(await route(`http://${host}`, {}), 'direct');
  assert.equal(await route(`http://${host}`, { HTTP_PROXY, no_proxy: 'other.test, .model.test' }), 'direct');
  assert.equal(await route(model.url, { HTTP_PROXY }), 'direct');
  await assert.rejects(route(`https://${host}`, { https_proxy: HTTP_PROXY }), {
    fault: 'rejected',
    message: /^(?!.*secret).*407.*HTTPS_PROXY/,
  });
  await assert.rejects(route(`http://${host}`, { HTTP_PROXY: 'user:secret@not a proxy' }), {
    fault: 'rejected',
    message: /^(?!.*secret).*HTTP_PROXY/,
  });
  assert.deepEqual(seen, [
    `http://${host}/v1/chat/completions Basic ${btoa('user:secret')}`,
    `CONNECT ${host} undefined`,
  ]);
});
