import {
  type AuthProvider,
  type FetchLike,
  isJSONRPCRequest,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { dispatcherFor } from '../../providers/transport/dispatcher.ts';
import type { Launch } from './launch.ts';

const RECONNECTION = {
  initialReconnectionDelay: 200,
  maxReconnectionDelay: 30_000,
  reconnectionDelayGrowFactor: 2,
  maxRetries: 2,
};

/** Throws for an entry that no request can be made from. */
export function serverUrl({ entry, unset }: Launch): URL {
  const url = URL.canParse(entry.url) ? new URL(entry.url) : undefined;
  if (unset.length > 0) throw new Error('it cannot be reached as declared');
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('its url must start with https:// or http://');
  if (url.username || url.password) throw new Error('its url holds a login. Send that in an Authorization header');
  const [unsendable] = Object.entries(entry.headers).find(([, value]) => /[^\t -~]/.test(value.trim())) ?? [];
  if (unsendable) throw new Error(`its header ${unsendable} holds a line break or a character outside ASCII`);
  return url;
}

/** Through the client's proxy. The entry's headers go to the server alone, not to its authorisation server. */
export function fetchFor(launch: Launch): FetchLike {
  const { origin } = serverUrl(launch);
  return async (target, init) => {
    const url = new URL(target);
    const headers = new Headers(url.origin === origin ? launch.entry.headers : {});
    for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
    const dispatcher = (await dispatcherFor(url, launch.inherited)) as unknown as RequestInit['dispatcher'];
    // `fetch` would take the headers along to wherever a redirect points.
    const redirect = url.origin === origin ? 'manual' : init?.redirect;
    return fetch(url, { ...init, headers, dispatcher, redirect });
  };
}

export function httpTransport(launch: Launch, authProvider: AuthProvider | undefined): Transport {
  const options = { fetch: fetchFor(launch), authProvider };
  if (launch.entry.type === 'sse') return new SSEClientTransport(serverUrl(launch), options);
  return new WatchedTransport(serverUrl(launch), { ...options, reconnectionOptions: RECONNECTION });
}

/** Fails a request whose stream ends without an answer, which would otherwise wait for its time limit. */
class WatchedTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options);
    const error = { code: -32000, message: 'the connection was lost before it answered' };
    // The client ignores a second answer to the same request.
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
