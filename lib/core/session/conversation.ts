import type { StoredMedia } from '../../protocol/attachments.ts';
import type { StoredPayloads } from '../../protocol/events.ts';
import type { Message, ToolCall } from '../providers/provider.ts';
import type { LogRecord, PrivatePayloads } from './records.ts';
import {
  type KeptMedia,
  type MessageOf,
  messagesOf,
  type ReplyStep,
  type Step,
  shortened,
  stepTokens,
  type UserStep,
  withoutCalls,
  withoutMedia,
  withoutReplay,
} from './steps.ts';
import { textTokens } from './token-estimate.ts';

/** The model's view of a session, folded from its records. Whatever they hold, `messages` is a valid history. */
export class Conversation {
  prefix: PrivatePayloads['prefix.set'] | undefined;
  steps: Step[] = [];
  /** Whether it has ever held an image or a PDF. */
  hadMedia = false;
  private topics = new Map<string, string>();
  private callIds = new Set<string>();
  private lastReply: ReplyStep | undefined;
  /** True between a `reply` record and the last record that belongs to it. */
  private replyOpen = false;
  /** The first `steps` can no longer change, and add up to `tokens`. */
  private counted = { steps: 0, tokens: 0 };

  apply(record: LogRecord): void {
    const { seq } = record;
    const reply = this.replyOpen ? this.lastReply?.reply : undefined;
    this.replyOpen &&= record.kind === 'message.done' || record.kind === 'tool.call';
    switch (record.kind) {
      case 'turn.started':
        if (record.payload.command === undefined) this.addUserText(record.payload.prompt, { seq, origin: 'prompt' });
        break;
      case 'note':
        this.addUserText(
          record.payload.text,
          { seq, origin: 'note', topic: record.payload.topic },
          record.payload.media,
        );
        break;
      case 'reply':
        this.lastReply = {
          seq,
          reply: { role: 'assistant', text: '', calls: [], ...record.payload },
          results: new Map(),
        };
        this.steps.push(this.lastReply);
        this.replyOpen = true;
        break;
      case 'message.done':
        if (reply && record.payload.role === 'assistant' && record.payload.text.trim()) {
          reply.text = record.payload.text.toWellFormed();
        }
        break;
      case 'tool.call':
        if (reply && !this.callIds.has(record.payload.callId)) {
          reply.calls.push(record.payload);
          this.callIds.add(record.payload.callId);
        }
        break;
      case 'tool.result':
        if (this.callIds.has(record.payload.callId))
          this.lastReply?.results.set(record.payload.callId, {
            ...toolMessage(record.payload),
            ...this.kept(seq, record.payload.media),
          });
        break;
      case 'prefix.set':
        this.prefix = record.payload;
        this.rewrite(this.steps);
        break;
      case 'history.summarised': {
        const { summary, keepFrom } = record.payload;
        const user = { role: 'user', text: `Session summary\n\n${summary}`.toWellFormed() } as const;
        this.rewrite([{ seq: 0, origin: 'summary', user }, ...this.steps.filter((step) => step.seq >= keepFrom)]);
        break;
      }
      case 'history.shortened': {
        const { through, maxChars } = record.payload;
        this.rewrite(this.steps.map((step) => (step.seq <= through ? shortened(step, maxChars) : step)));
        break;
      }
      case 'history.mediaDropped':
        this.rewrite(this.steps.map((step) => withoutMedia(step, record.payload.seqs)));
        break;
      case 'history.dropped':
        this.rewrite(withoutCalls(this.steps, record.payload.through));
        break;
      case 'history.withdrawn':
        this.rewrite(this.steps.filter((step) => step.seq < record.payload.from));
        break;
    }
  }

  messages(): Message[] {
    const start = this.steps.findIndex((step) => 'user' in step);
    return start < 0 ? [] : this.steps.slice(start).flatMap(messagesOf);
  }

  /** The size of a request, by counting bytes. Each finished step is counted once. */
  estimateTokens(): number {
    const { counted, steps } = this;
    let unfinished = 0;
    for (const step of steps.slice(counted.steps)) {
      const settled =
        unfinished === 0 && (step !== this.lastReply || (!this.replyOpen && this.unansweredCalls().length === 0));
      if (settled) counted.steps++;
      if (settled) counted.tokens += stepTokens(step);
      else unfinished += stepTokens(step) || 1;
    }
    return counted.tokens + unfinished + this.prefixTokens();
  }

  prefixTokens(): number {
    return this.prefix ? textTokens(this.prefix.system) + this.prefix.toolTokens : 0;
  }

  unansweredCalls(): ToolCall[] {
    return this.lastReply?.reply.calls.filter(({ callId }) => !this.lastReply?.results.has(callId)) ?? [];
  }

  hasCall(callId: string): boolean {
    return this.callIds.has(callId);
  }

  /** The note on `topic` that the model has last been given, if its history still holds it. */
  noteOn(topic: string): string | undefined {
    return this.topics.get(topic);
  }

  private addUserText(text: string, step: Omit<UserStep, 'user'>, media?: StoredMedia): void {
    if (!text.trim()) return;
    this.steps.push({ ...step, user: { role: 'user', text: text.toWellFormed(), ...this.kept(step.seq, media) } });
    if (step.topic) this.topics.set(step.topic, text);
  }

  private kept(seq: number, media: StoredMedia | undefined): { media?: KeptMedia[] } {
    if (!media) return {};
    this.hadMedia = true;
    return { media: [{ ...media, seq, base64: '' }] };
  }

  private rewrite(steps: Step[]): void {
    this.steps = steps.map(withoutReplay);
    this.topics = new Map(
      steps.flatMap((step) => ('user' in step && step.topic ? [[step.topic, step.user.text]] : [])),
    );
    this.callIds = new Set(
      steps.flatMap((step) => ('reply' in step ? step.reply.calls.map(({ callId }) => callId) : [])),
    );
    this.lastReply = undefined;
    this.counted = { steps: 0, tokens: 0 };
  }
}

export function toolMessage({ callId, name, ok, output, error }: StoredPayloads['tool.result']): MessageOf<'tool'> {
  const text = [output.trim() && output, error && `Error: ${error}`].filter(Boolean).join('\n');
  return { role: 'tool', callId, name, ok, text: text.toWellFormed() || '(no output)' };
}
