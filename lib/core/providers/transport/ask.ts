import { networkFailure, vendorFailure } from '../failures.ts';
import { parseJson } from '../json.ts';
import type { Endpoint } from '../provider.ts';
import { exchange, type HttpRequest } from './exchange.ts';

const MAX_ANSWER_BYTES = 16 * 2 ** 20;
const STALL_TIMEOUT_MS = 10_000;

export interface Answer<Shape> {
  status: number;
  /** What a successful answer should hold; any part may be missing when another kind of server answered. */
  json: Partial<Shape> | undefined;
  failure(): Error;
}

/** A short question to a vendor's server. Throws only when the server cannot be reached. */
export async function ask<Shape>(
  endpoint: Endpoint,
  request: Pick<HttpRequest, 'url' | 'headers' | 'body'>,
): Promise<Answer<Shape>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  let status = 0;
  const limited = { ...endpoint, stallTimeoutMs: Math.min(endpoint.stallTimeoutMs, STALL_TIMEOUT_MS) };
  await exchange(
    { ...limited, ...request },
    {
      start(code) {
        status = code;
      },
      receive(chunk) {
        chunks.push(chunk);
        bytes += chunk.length;
        return bytes > MAX_ANSWER_BYTES;
      },
    },
  ).catch((error) => {
    throw networkFailure(limited, error);
  });
  const text = Buffer.concat(chunks).toString();
  const json = status === 200 ? (parseJson(text) as Partial<Shape> | undefined) : undefined;
  return { status, json, failure: () => vendorFailure(endpoint, { status, text }) };
}
