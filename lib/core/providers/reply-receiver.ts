import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { vendorFailure } from './failures.ts';
import { Draft, MAX_REPLY_CHARS } from './formats/draft.ts';
import type { WireFormat } from './formats/format.ts';
import { parseJson } from './json.ts';
import { type Endpoint, ProviderError, type Reply, type StreamListener } from './provider.ts';
import type { Receiver, ResponseHeaders } from './transport/exchange.ts';

const MAX_ERROR_CHARS = 64 * 1024;

/** The places where vendors report an error after status 200. */
interface MaybeError {
  type?: string;
  error?: unknown;
  response?: { error?: unknown };
  choices?: { error?: unknown }[];
}

export interface ReplyReceiver extends Receiver {
  /** Throws ProviderError unless a whole reply arrived. */
  finish(): Reply;
}

/** Turns the bytes of one response, however they are cut, into a reply. */
export function receiveReply(format: WireFormat, endpoint: Endpoint, listener: StreamListener): ReplyReceiver {
  const draft = new Draft(endpoint, listener);
  const read = format.reader(draft);
  const decoder = new StringDecoder();
  let status = 0;
  let headers: ResponseHeaders = {};
  /** The body so far, until it proves to be a stream. */
  let body: string | undefined = '';
  let charsSinceEvent = 0;

  const garbled = (): ProviderError => draft.failure('transient', 'sent a reply that could not be read. Try again.');

  function handle(event: MaybeError): void {
    const error =
      event.error || event.response?.error || event.choices?.[0]?.error || (event.type === 'error' && event);
    if (error) throw vendorFailure(endpoint, { text: JSON.stringify({ error }) });
    try {
      read(event as never);
    } catch (error) {
      throw error instanceof ProviderError ? error : garbled();
    }
  }

  const parser = createParser({
    onEvent({ data, event: name }) {
      body = undefined;
      charsSinceEvent = 0;
      if (draft.closed) return;
      if (data.startsWith('[DONE]')) return draft.close('end');
      const event = parseJson(data);
      if (name === 'error') throw vendorFailure(endpoint, { text: data });
      if (typeof event === 'object' && event) handle(event);
      // Skipping a broken event would lose text unseen. Bare words are keep-alives.
      else if (data.trimStart().startsWith('{')) throw garbled();
    },
  });

  function feed(text: string): void {
    parser.feed(format.jsonLines ? text.replaceAll('\n', '\n\ndata:') : text);
  }
  if (format.jsonLines) parser.feed('data:');

  return {
    start(responseStatus, responseHeaders) {
      status = responseStatus;
      headers = responseHeaders;
    },

    receive(chunk) {
      const text = body === '' ? decoder.write(chunk).replace(/^\uFEFF/, '') : decoder.write(chunk);
      if (body !== undefined) body += text;
      charsSinceEvent += text.length;
      if (status !== 200) return charsSinceEvent > MAX_ERROR_CHARS;
      if (charsSinceEvent > MAX_REPLY_CHARS) throw draft.tooLarge();
      feed(text);
      return draft.closed;
    },

    finish() {
      // The last event may lack its blank line.
      if (status === 200 && !draft.closed) feed('\n\n');
      if (body === undefined) return draft.toReply();
      const whole = status === 200 ? parseJson(body) : undefined;
      if (typeof whole === 'object') for (const event of [whole].flat()) handle(event ?? {});
      const cutBeforeAnyEvent = status === 200 && !whole && /^\s*($|[:{]|[de]\w*(:|$))/.test(body);
      if (draft.stop || cutBeforeAnyEvent) return draft.toReply();
      throw vendorFailure(endpoint, { status, headers, text: body.slice(0, MAX_ERROR_CHARS) });
    },
  };
}
