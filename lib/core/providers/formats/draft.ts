import type { Usage } from '../../../protocol/events.ts';
import { failure } from '../failures.ts';
import type { Endpoint, ProviderError, ProviderFault, Reply, ReplyCall, StreamListener } from '../provider.ts';
import type { Slot } from './history.ts';

/** Far beyond any model's output limit; it stops a server that never ends. */
export const MAX_REPLY_CHARS = 32 * 2 ** 20;
const MAX_PARTS = 10_000;

/** `own` is whatever the wire format has to send back with this part. */
export type TextPart = { kind: 'text'; text: string; own?: object };
export type CallPart = { kind: 'call'; id: string; name: string; json: string; own?: object };
export type DraftPart = TextPart | CallPart | { kind: 'reasoning'; own?: object };

function readCall({ id, name, json }: CallPart): ReplyCall {
  const call = { callId: id, name, args: {} };
  try {
    // Half a surrogate pair in the history would make every later request fail.
    const mend = /\\ud[89a-f]/i.test(json)
      ? (_key: string, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value)
      : undefined;
    let args = JSON.parse(json.trim() || '{}', mend) ?? {};
    // Small models often encode the arguments twice.
    if (typeof args === 'string') args = JSON.parse(args, mend);
    return typeof args === 'object' && args && !Array.isArray(args)
      ? { ...call, args }
      : { ...call, malformed: 'The arguments must be a JSON object.' };
  } catch (error) {
    return { ...call, malformed: `The arguments are not valid JSON: ${(error as Error).message}`.toWellFormed() };
  }
}

const slotOf = (part: DraftPart): Slot => ({
  kind: part.kind,
  own: part.own,
  ...(part.kind === 'text' && { length: part.text.length }),
});

/** A reply while it arrives. */
export class Draft {
  readonly parts: DraftPart[] = [];
  usage: Usage | undefined;
  /** Set when the vendor says why the reply ended. Without it the reply is not whole. */
  stop: Reply['stop'] | undefined;
  /** Set when nothing more will come, not even usage. */
  closed = false;
  readonly #endpoint: Endpoint;
  readonly #listener: StreamListener;
  #chars = 0;

  constructor(endpoint: Endpoint, listener: StreamListener) {
    this.#endpoint = endpoint;
    this.#listener = listener;
  }

  add<Part extends DraftPart>(part: Part): Part {
    if (this.parts.push(part) > MAX_PARTS) throw this.tooLarge();
    return part;
  }

  /** Continues the last part if it is text. */
  addText(delta: string | null | undefined): void {
    if (!delta) return;
    const last = this.parts.at(-1);
    const part = last?.kind === 'text' ? last : this.add<TextPart>({ kind: 'text', text: '' });
    part.text += this.counted(delta);
    this.#listener.onText(delta);
  }

  showReasoning(delta: string | null | undefined): void {
    if (delta) this.#listener.onReasoning(this.counted(delta));
  }

  /** Counts text against the limit on a reply's size. */
  counted(delta: string): string {
    if (typeof delta !== 'string') throw new TypeError('expected text');
    this.#chars += delta.length;
    if (this.#chars > MAX_REPLY_CHARS) throw this.tooLarge();
    return delta;
  }

  close(stop: Reply['stop']): void {
    this.stop ??= stop;
    this.closed = true;
  }

  failure(fault: ProviderFault, predicate: string): ProviderError {
    return failure(this.#endpoint, fault, predicate);
  }

  tooLarge(): ProviderError {
    return this.failure('rejected', 'sent a reply too large to be real. Check the server, or try another model.');
  }

  toReply(): Reply {
    const { stop, usage } = this;
    if (!stop) throw this.failure('transient', 'ended its reply early. Try again.');
    const { provider, model } = this.#endpoint;
    const parts = this.parts.filter((part) => part.kind !== 'reasoning' || part.own);
    return {
      text: parts.map((part) => (part.kind === 'text' ? part.text : '')).join(''),
      calls: parts.filter((part) => part.kind === 'call').map(readCall),
      ...(parts.some((part) => part.own) && { replay: { provider, model, data: parts.map(slotOf) } }),
      ...(usage && { usage }),
      stop,
    };
  }
}

type Count = number | null | undefined;
const whole = (count: Count): number => (Number.isFinite(count) ? Math.max(0, count as number) : 0);

/** Undefined when the server counted nothing, so that the caller estimates. */
export function usageOf(input: Count, output: Count, cacheRead?: Count, cacheWrite?: Count): Usage | undefined {
  if (whole(input) + whole(output) === 0) return undefined;
  return {
    inputTokens: whole(input),
    outputTokens: whole(output),
    ...(whole(cacheRead) > 0 && { cacheReadTokens: whole(cacheRead) }),
    ...(whole(cacheWrite) > 0 && { cacheWriteTokens: whole(cacheWrite) }),
  };
}
