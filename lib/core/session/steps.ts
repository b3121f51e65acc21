import type { StoredMedia } from '../../protocol/attachments.ts';
import type { Media, Message } from '../providers/provider.ts';
import { head, tail } from '../tools/bounds.ts';
import { messageTokens } from './token-estimate.ts';

export type MessageOf<Role> = Extract<Message, { role: Role }>;

/** What a history can be cut between: a user message, or a reply with the results of its calls. */
export type Step = UserStep | ReplyStep;

export interface UserStep {
  /** Of the record that began it. */
  seq: number;
  user: MessageOf<'user'>;
  origin: 'prompt' | 'note' | 'summary';
  topic?: string;
}

export interface ReplyStep {
  seq: number;
  reply: MessageOf<'assistant'>;
  results: Map<string, MessageOf<'tool'>>;
}

/** Media in a history. `base64` is empty until a request first needs it; `seq` is the record that brought it. */
export type KeptMedia = Media & StoredMedia & { seq: number };

export const LOST_RESULT = 'Interrupted: this call may or may not have run. Check before repeating it.';

/** Every call gets exactly one result, and an empty reply gives no message. */
export function messagesOf(step: Step): Message[] {
  if ('user' in step) return [step.user];
  const { reply, results } = step;
  if (!reply.text && reply.calls.length === 0) return [];
  const answers = reply.calls.map(
    ({ callId, name }): Message => results.get(callId) ?? { role: 'tool', callId, name, ok: false, text: LOST_RESULT },
  );
  return [reply, ...answers];
}

export const stepTokens = (step: Step): number =>
  messagesOf(step).reduce((sum, message) => sum + messageTokens(message), 0);

export const mediaOf = (step: Step): KeptMedia[] =>
  ('user' in step ? [step.user] : [...step.results.values()]).flatMap(({ media = [] }) => media as KeptMedia[]);

function namesOnly<Kind extends MessageOf<'user' | 'tool'>>(message: Kind): Kind {
  const dropped = message.media?.map(({ name }) => `\n[${name} is no longer shown]`).join('') ?? '';
  return { ...message, text: message.text + dropped, media: undefined };
}

export function withoutMedia(step: Step, seqs: number[]): Step {
  const strip = <Kind extends MessageOf<'user' | 'tool'>>(message: Kind): Kind =>
    message.media?.some((item) => seqs.includes((item as KeptMedia).seq)) ? namesOnly(message) : message;
  if ('user' in step) return { ...step, user: strip(step.user) };
  return { ...step, results: new Map([...step.results].map(([callId, result]) => [callId, strip(result)])) };
}

/** Signed reasoning is bound to everything before it, so none survives a change to the history. */
export const withoutReplay = (step: Step): Step =>
  'reply' in step && step.reply.replay ? { ...step, reply: { ...step.reply, replay: undefined } } : step;

const CUT_MARK = '\n[… left out to save context; get it again if you need it …]\n';

/** Keeps the start and the end, in at most `maxChars`. */
export function abridge(text: string, maxChars: number): string {
  if (text.length <= Math.max(maxChars, CUT_MARK.length)) return text;
  const kept = Math.max(0, maxChars - CUT_MARK.length);
  // Through a buffer, because a slice would keep the whole text in memory.
  return Buffer.from(head(text, Math.ceil(kept * 0.7)) + CUT_MARK + tail(text, Math.floor(kept * 0.3))).toString();
}

/** Cuts what can be fetched again: results, attached files, long arguments. What anyone said stays whole. */
export function shortened(step: Step, maxChars: number): Step {
  const cut = <Kind extends MessageOf<'user' | 'tool'>>(message: Kind): Kind => {
    const bare = namesOnly(message);
    return { ...bare, text: abridge(bare.text, maxChars) };
  };
  if ('user' in step) return step.origin === 'note' && !step.topic ? { ...step, user: cut(step.user) } : step;
  const cutArgument = ([name, value]: [string, unknown]): [string, unknown] => [
    name,
    typeof value === 'string' ? abridge(value, maxChars) : value,
  ];
  const calls = step.reply.calls.map((call) => ({
    ...call,
    args: Object.fromEntries(Object.entries(call.args).map(cutArgument)),
  }));
  const results = new Map([...step.results].map(([callId, result]) => [callId, cut(result)]));
  return { seq: step.seq, reply: { ...step.reply, calls }, results };
}

const DROPPED = '<note>Earlier tool calls are left out here, to save context.</note>';

export const hasCalls = (step: Step): boolean => 'reply' in step && step.reply.calls.length > 0;

/** Each run of calls up to record `through` becomes one line that says so. */
export function withoutCalls(steps: Step[], through: number): Step[] {
  const goes = (step: Step | undefined): boolean =>
    step !== undefined && step.seq <= through && (hasCalls(step) || ('user' in step && step.user.text === DROPPED));
  return steps.flatMap((step, index): Step[] => {
    if (!goes(step)) return [step];
    return goes(steps[index - 1]) ? [] : [{ seq: step.seq, origin: 'note', user: { role: 'user', text: DROPPED } }];
  });
}
