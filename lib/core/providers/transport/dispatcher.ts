import type { Dispatcher } from 'undici';
import Agent from 'undici/lib/dispatcher/agent.js';
import type { Environment } from '../../../protocol/home.ts';
import { isLoopback } from '../base-url.ts';
import { warmUp } from './warm-up.ts';

/** Stalls are timed by `exchange`. Connections outlive the usual pause between two requests, which saves a handshake. */
const OPTIONS = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 50_000 };

warmUp(Agent);
const direct = new Agent(OPTIONS);
const proxied = new Map<string, Dispatcher>();

/** The proxy that the environment names for this URL, before `NO_PROXY` has its say. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  if (isLoopback(url)) return undefined;
  const secure = url.protocol === 'https:' && (env.https_proxy || env.HTTPS_PROXY);
  const address = (secure || env.http_proxy || env.HTTP_PROXY || env.all_proxy || env.ALL_PROXY)?.trim();
  if (!address) return undefined;
  return address.includes('://') ? address.replace(/^socks5h:/, 'socks5:') : `http://${address}`;
}

export async function dispatcherFor(url: URL, env: Environment): Promise<Dispatcher> {
  const proxy = proxyFor(url, env);
  if (!proxy) return direct;
  const { EnvHttpProxyAgent, Agent: FullAgent } = await import('undici');
  // The whole of undici is a bundle of its own, with its own parser.
  if (proxied.size === 0) warmUp(FullAgent);
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? '';
  const key = `${proxy} ${noProxy}`;
  // All three are given, or undici would read the daemon's own environment. Many proxies refuse a tunnel to port 80.
  const dispatcher =
    proxied.get(key) ??
    new EnvHttpProxyAgent({ ...OPTIONS, httpProxy: proxy, httpsProxy: proxy, noProxy, proxyTunnel: false });
  proxied.set(key, dispatcher);
  return dispatcher;
}
