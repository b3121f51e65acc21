import type { LookupFunction } from 'node:net';
import type { Dispatcher } from 'undici';
import Agent from 'undici/lib/dispatcher/agent.js';
import type { Environment } from '../../../protocol/home.ts';
import { isLoopback } from '../base-url.ts';
import { BATCHED_SOCKET } from './batch-reads.ts';
import { warmUp } from './warm-up.ts';

/** Stalls are timed by `exchange`. Connections outlive the usual pause between two requests, which saves a handshake. */
const OPTIONS = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 50_000 };

warmUp(Agent);
/** By look-up, then by proxy: a connection made under one look-up must not serve a request under another. */
const dispatchers = new Map<LookupFunction | undefined, Map<string, Dispatcher>>();
let fullAgentIsWarm = false;

/** The proxy that the environment names for this URL, before `NO_PROXY` has its say. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  if (isLoopback(url)) return undefined;
  const secure = url.protocol === 'https:' && (env.https_proxy || env.HTTPS_PROXY);
  const address = (secure || env.http_proxy || env.HTTP_PROXY || env.all_proxy || env.ALL_PROXY)?.trim();
  if (!address) return undefined;
  return address.includes('://') ? address.replace(/^socks5h:/, 'socks5:') : `http://${address}`;
}

export async function dispatcherFor(url: URL, env: Environment, lookup?: LookupFunction): Promise<Dispatcher> {
  const proxy = proxyFor(url, env);
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? '';
  const key = proxy ? `${proxy} ${noProxy}` : '';
  const known = dispatchers.get(lookup) ?? new Map<string, Dispatcher>();
  dispatchers.set(lookup, known);
  const options = { ...OPTIONS, connect: lookup ? { lookup } : proxy ? {} : BATCHED_SOCKET };
  const dispatcher = known.get(key) ?? (proxy ? await proxyAgent(options, proxy, noProxy) : new Agent(options));
  known.set(key, dispatcher);
  return dispatcher;
}

async function proxyAgent(options: typeof OPTIONS, proxy: string, noProxy: string): Promise<Dispatcher> {
  const { EnvHttpProxyAgent, Agent: FullAgent } = await import('undici');
  // The whole of undici is a bundle of its own, with its own parser.
  if (!fullAgentIsWarm) warmUp(FullAgent);
  fullAgentIsWarm = true;
  // All three are given, or undici would read the daemon's own environment. Many proxies refuse a tunnel to port 80.
  return new EnvHttpProxyAgent({ ...options, httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false });
}
