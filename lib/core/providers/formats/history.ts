// Prepares a history for the model that is about to read it, whichever models wrote it.
import type { Media, Message, Replay, ToolCall } from '../provider.ts';
import type { Target } from './format.ts';

/** `Replay.data` is a list of these. Text and calls stay in the message; a slot only holds their place. */
export interface Slot {
  kind: 'reasoning' | 'text' | 'call';
  length?: number;
  own?: object;
}

/** `own` is present only when this very model wrote the part. */
export type Part<Own> =
  | { kind: 'reasoning'; own: Own }
  | { kind: 'text'; text: string; own?: Own }
  | ({ kind: 'call'; own?: Own } & ToolCall);

export interface Content {
  text: string;
  media: Media[];
}

export type Result = Content & { callId: string; name: string; ok: boolean };

/** How a wire format writes each kind of turn. `fresh` marks the turns where a vendor's cache should end. */
export interface Encoder<Item, Own> {
  user(contents: Content[], fresh: boolean): Item[];
  results(results: Result[], fresh: boolean): Item[];
  assistant(parts: Part<Own>[], target: Target): Item[];
}

/** Old turns are serialised once. Keyed by a turn's last message, so an entry lives as long as its history. */
const encoded = new WeakMap<Message, { target: string; encoder: object; turn: Message[]; bytes: Buffer }>();
const refusedReplays = new WeakSet<Replay>();

function portableId(callId: string, { vendor }: Target): string {
  if (/^[\w-]{1,40}$/.test(callId) || vendor.ownCallIds?.test(callId)) return callId;
  return `call_${process.getBuiltinModule('node:crypto').createHash('sha256').update(callId).digest('hex').slice(0, 24)}`;
}

function contentOf({ text, media = [] }: { text: string; media?: Media[] }, { vision, vendor }: Target): Content {
  const isImage = ({ mime }: Media): boolean => mime.startsWith('image/');
  const fits = (item: Media): boolean =>
    vision && (isImage(item) || (item.mime === 'application/pdf' && !!vendor.readsPdf));
  const markers = media
    .filter((item) => !fits(item))
    .map((item) => (isImage(item) ? `[image attached: ${item.name}]` : `[file attached: ${item.name} (${item.mime})]`));
  return { text: [text, ...markers].join('\n'), media: media.filter(fits) };
}

function slotsOf({ text, calls, replay }: Extract<Message, { role: 'assistant' }>, target: Target): Slot[] {
  const own = replay?.provider === target.provider && replay.model === target.model && !refusedReplays.has(replay);
  const slots: Slot[] = own && Array.isArray(replay.data) ? replay.data : [];
  const count = (kind: Slot['kind']): number => slots.filter((slot) => slot?.kind === kind).length;
  const known = count('reasoning') + count('text') + count('call') === slots.length;
  if (known && count('call') === calls.length && (count('text') > 0 || !text)) return slots;
  return [{ kind: 'text' }, ...calls.map((): Slot => ({ kind: 'call' }))];
}

function partsOf<Own>(message: Extract<Message, { role: 'assistant' }>, target: Target): Part<Own>[] {
  const slots = slotsOf(message, target);
  const calls = message.calls.values();
  // Text that was edited since, by masking for one, no longer divides where it did.
  const divides = slots.reduce((sum, slot) => sum + (slot.length ?? 0), 0) === message.text.length;
  let rest = message.text;
  const parts = slots.map(({ kind, length, own }) => {
    if (kind === 'reasoning') return { kind, own };
    if (kind === 'call') {
      const call = calls.next().value as ToolCall;
      return { kind, own, ...call, callId: portableId(call.callId, target) };
    }
    const text = divides ? rest.slice(0, length) : rest;
    rest = rest.slice(text.length);
    return { kind, own, text };
  }) as Part<Own>[];
  const kept = parts.filter((part) => part.kind !== 'text' || part.text.trim() || part.own);
  // Vendors refuse reasoning that nothing follows.
  return kept.slice(0, kept.findLastIndex((part) => part.kind !== 'reasoning') + 1);
}

function encodeTurn<Item, Own>(turn: Message[], target: Target, encoder: Encoder<Item, Own>, fresh: boolean): Item[] {
  const users = turn.filter((message) => message.role === 'user');
  if (users.length > 0)
    return encoder.user(
      users.map((message) => contentOf(message, target)),
      fresh,
    );
  const results = turn.filter((message) => message.role === 'tool');
  if (results.length > 0) {
    return encoder.results(
      results.map((result) => ({ ...result, ...contentOf(result, target), callId: portableId(result.callId, target) })),
      fresh,
    );
  }
  return encoder.assistant(
    turn.flatMap((message) => (message.role === 'assistant' ? partsOf<Own>(message, target) : [])),
    target,
  );
}

/**
 * The JSON of `fields`, with the history under `name` after any `opening` items.
 * A turn is a run of messages of one role: some chat templates insist that roles alternate.
 */
export function bodyWithHistory<Item, Own>(
  fields: object,
  { name, opening = [] }: { name: string; opening?: Item[] },
  messages: Message[],
  target: Target,
  encoder: Encoder<Item, Own>,
): Buffer {
  const key = `${target.provider} ${target.model} ${target.baseUrl} ${target.vision} ${!target.login}`;
  const chunks: Buffer[] = [
    Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"${name}":${JSON.stringify(opening).slice(0, -1)}`),
  ];
  const serialise = (turn: Message[], fresh: boolean): Buffer =>
    Buffer.from(`,${JSON.stringify(encodeTurn(turn, target, encoder, fresh)).slice(1, -1)}`);
  // Where the previous request ended: marking it again finds its cache however many blocks came since.
  const previousEnd = messages.findLastIndex((message) => message.role === 'assistant') - 1;
  let start = 0;
  for (const [index, message] of messages.entries()) {
    if (messages[index + 1]?.role === message.role) continue;
    const first = start;
    start = index + 1;
    if (index === messages.length - 1 || index === previousEnd) {
      chunks.push(serialise(messages.slice(first, start), true));
      continue;
    }
    let known = encoded.get(message);
    if (
      known?.target !== key ||
      known.encoder !== encoder ||
      known.turn.length !== start - first ||
      known.turn.some((old, at) => old !== messages[first + at])
    ) {
      const turn = messages.slice(first, start);
      known = { target: key, encoder, turn, bytes: serialise(turn, false) };
      encoded.set(message, known);
    }
    if (known.bytes.length > 1) chunks.push(known.bytes);
  }
  // Each turn starts with a comma.
  if (opening.length === 0 && chunks[1]) chunks[1] = chunks[1].subarray(1);
  return Buffer.concat([...chunks, Buffer.from(']}')]);
}

/** Stops sending the reasoning in this history. False when there was none left to drop. */
export function dropReasoning(messages: Message[]): boolean {
  let dropped = false;
  for (const message of messages) {
    encoded.delete(message);
    if (message.role !== 'assistant' || !message.replay || refusedReplays.has(message.replay)) continue;
    refusedReplays.add(message.replay);
    dropped = true;
  }
  return dropped;
}

export const dataUrl = ({ mime, base64 }: Media): string => `data:${mime};base64,${base64}`;

export const textOfParts = (parts: Part<unknown>[]): string =>
  parts.map((part) => (part.kind === 'text' ? part.text : '')).join('');

/** For formats whose results are text only: their media follow as a message from the user. */
export function mediaAfterResults(results: Result[]): Content[] {
  return results
    .filter(({ media }) => media.length > 0)
    .map(({ name, media }) => ({ text: `Attached to the result of ${name}:`, media }));
}
