import type { Environment } from '../../protocol/home.ts';
import { parseJson } from '../providers/json.ts';
import { ProviderError } from '../providers/provider.ts';
import { exchange } from '../providers/transport/exchange.ts';
import type { Vendor } from '../providers/vendors.ts';

const MAX_ANSWER_BYTES = 2 ** 20;
const STALL_TIMEOUT_MS = 30_000;

/** A vendor's authorisation server. */
export class AuthServer {
  readonly url: string;
  private readonly vendor: Vendor;
  private readonly env: Environment;

  constructor(vendor: Vendor, url: string, env: Environment) {
    this.vendor = vendor;
    this.url = url;
    this.env = env;
  }

  /** The page to open in a browser. */
  page(path: string, query: Record<string, string | undefined>): string {
    const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
    return `${new URL(this.url + path).href}?${new URLSearchParams(given)}`;
  }

  refusal(cause: string): ProviderError {
    const { label, id } = this.vendor;
    return new ProviderError('auth', `The ${label} sign-in ${cause}. Run: snowpea provider login ${id}`);
  }

  /** Gets JSON, or posts a form or an object for it. Throws ProviderError. */
  async request(path: string, content?: URLSearchParams | object): Promise<unknown> {
    const url = new URL(this.url + path);
    const form = content instanceof URLSearchParams;
    const headers = form ? { 'content-type': 'application/x-www-form-urlencoded' } : {};
    const body = form ? String(content) : content && JSON.stringify(content);
    const unavailable = (cause: string): ProviderError =>
      new ProviderError('transient', `The sign-in server ${url.host} is unavailable (${cause}). Try again shortly.`);
    let status = 0;
    let bytes = Buffer.alloc(0);
    await exchange(
      { url, headers, body, env: this.env, stallTimeoutMs: STALL_TIMEOUT_MS },
      {
        start(code) {
          status = code;
        },
        receive(chunk) {
          bytes = Buffer.concat([bytes, chunk]);
          return bytes.length > MAX_ANSWER_BYTES;
        },
      },
    ).catch((error: Error) => {
      throw unavailable(error.message || 'no answer');
    });
    const json = parseJson(bytes.toString()) as { error?: unknown } | null | undefined;
    if (status === 200) return json;
    if (status === 429 || status >= 500) throw unavailable(`${status}`);
    // Only the error's code is repeated: its description may quote a token.
    const code = typeof json?.error === 'string' && /^[a-z_]{1,40}$/.test(json.error) ? `: ${json.error}` : '';
    throw this.refusal(`was refused, or has expired (${status}${code})`);
  }
}
