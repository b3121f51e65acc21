import { SnowpeaError } from '../../protocol/errors.ts';
import type { Vendor } from './vendors.ts';

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** An address without a scheme is taken for plain HTTP only when it cannot be a public service. */
export function parseAddress(address: string): URL | null {
  if (address.includes('://')) return URL.parse(address);
  const url = URL.parse(`http://${address}`);
  const nearby = /^[^.]+$|\.(local|lan|internal)$|^(10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2,3}$/;
  return url && url.port !== '443' && (isLoopback(url) || nearby.test(url.hostname))
    ? url
    : URL.parse(`https://${address}`);
}

/** Accepts a base URL as people type it: without scheme or version, with a closing slash, or a whole request URL. */
export function normalizeBaseUrl(typed: string, vendor: Vendor): string {
  const url = parseAddress(typed.trim());
  const fix = `Run: snowpea setup --vendor ${vendor.id} --base-url ${vendor.baseUrl}`;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new SnowpeaError('invalid_config', `The base URL for ${vendor.id} is not an http or https address. ${fix}`);
  }
  if (url.username || url.password) {
    throw new SnowpeaError(
      'invalid_config',
      `The base URL for ${vendor.id} holds a user name or password. ${fix} --key KEY`,
    );
  }
  let path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages|models|api\/chat)$/, '');
  if (vendor.format === 'anthropic') path = path.replace(/\/v1$/, '');
  return url.origin + (path || new URL(vendor.baseUrl).pathname.replace(/\/$/, '')) + url.search;
}

/** Keeps the base's query, which gateways use for an API version. */
export function urlUnder(baseUrl: string, path: string): URL {
  const [base, query] = baseUrl.split('?');
  return new URL(base + path + (query ? `${path.includes('?') ? '&' : '?'}${query}` : ''));
}

/** A local server's own API sits beside its `/v1`. */
export const serverUrl = (baseUrl: string, path: string): URL => urlUnder(baseUrl.replace(/\/v1(?=$|\?)/, ''), path);
