import type { LookupFunction } from 'node:net';
import type { Dispatcher } from 'undici';
import type { Environment } from '../../../protocol/home.ts';
import { dispatcherFor } from './dispatcher.ts';

/** How long a server may take to close a response that has said all it has to say. */
const CLOSING_GRACE_MS = 1000;

export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface HttpRequest {
  url: URL;
  headers: Record<string, string | undefined>;
  /** JSON. Without it the request is a GET. */
  body?: Buffer | string;
  env: Environment;
  /** Resolves the host when no proxy does. */
  lookup?: LookupFunction;
  stallTimeoutMs: number;
  signal?: AbortSignal;
}

export interface Receiver {
  start(status: number, headers: ResponseHeaders): void;
  /** Returns true once it needs nothing more. */
  receive(chunk: Buffer): boolean;
}

export class Stalled extends Error {}

/** One request, with its response handed over as it arrives. Redirects are not followed, so a key goes nowhere else. */
export async function exchange(
  { url, headers, body, env, lookup, stallTimeoutMs, signal }: HttpRequest,
  receiver: Receiver,
): Promise<void> {
  const dispatcher = await dispatcherFor(url, env, lookup);
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    let controller: Dispatcher.DispatchController | undefined;
    let failure: Error | undefined;
    let satisfied = false;
    let timer = setTimeout(() => fail(new Stalled()), stallTimeoutMs);
    const abort = (): void => fail(signal?.reason);
    signal?.addEventListener('abort', abort);

    function release(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }

    function fail(error: Error): void {
      if (failure) return;
      failure = error;
      release();
      reject(error);
      controller?.abort(error);
    }

    function finish(): void {
      release();
      resolve();
    }

    const options = {
      origin: url.origin,
      path: url.pathname + url.search,
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'user-agent': 'snowpea', 'content-type': body && 'application/json', ...headers },
      body,
    };
    dispatcher.dispatch(options, {
      onRequestStart(started) {
        controller = started;
        if (failure) started.abort(failure);
      },
      onResponseStart: (_controller, status, responseHeaders) => receiver.start(status, responseHeaders),
      onResponseData(_controller, chunk) {
        if (satisfied || failure) return;
        timer.refresh();
        try {
          satisfied = receiver.receive(chunk);
        } catch (error) {
          fail(error as Error);
        }
        if (!satisfied) return;
        finish();
        // Letting the response end keeps its connection for the next request.
        timer = setTimeout(() => fail(new Stalled()), CLOSING_GRACE_MS).unref();
      },
      onResponseEnd: finish,
      onResponseError: (_controller, error) => fail(error),
    });
  });
}
