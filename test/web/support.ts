import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';
import { openSession } from '../support/rpc.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { call, scripted } from '../support/scripted.ts';

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer | object;
  /** Leaves the response open. */
  hold?: boolean;
}

export interface Seen {
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A server on the loopback. Asked as a proxy, it sees whole URLs and answers for them itself. */
export async function serve(t: TestContext, answer: (request: Seen) => Reply | undefined) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, `http://${request.headers.host}`);
    seen.push({ url, headers: request.headers, body: await text(request) });
    const { status = 200, headers, body = '', hold } = answer(seen.at(-1)!) ?? { status: 404 };
    response.writeHead(status, headers);
    response[hold ? 'write' : 'end'](typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { seen, port, origin: `http://127.0.0.1:${port}` };
}

export function withoutRealNames(sandbox: Sandbox) {
  sandbox.env.NODE_OPTIONS = `--require ${JSON.stringify(fileURLToPath(new URL('resolver.cjs', import.meta.url)))}`;
}

/** A session whose model makes whichever call it is told to. */
export async function webSession(t: TestContext, { settings = {}, env = {}, mode = 'auto' } = {}) {
  let next: object | undefined;
  const script = () => {
    const step = next ?? { text: 'done' };
    next = undefined;
    return step;
  };
  const { sandbox, model } = await scripted(t, script, { settings });
  withoutRealNames(sandbox);
  Object.assign(sandbox.env, env);
  const session = await openSession(sandbox, { mode });
  const plan = (name: string, args: object) => (next = call(name, args));
  async function use(name: string, args: object, answer?: { allow: boolean; scope?: string }) {
    plan(name, args);
    const asked = await session.turn('go', answer);
    return { ...session.payloads('tool.result').at(-1), asked };
  }
  return { sandbox, model, session, plan, use };
}
