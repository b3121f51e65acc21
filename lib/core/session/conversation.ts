import type { StoredPayloads } from '../../protocol/events.ts';
import type { Message, ToolCall } from '../providers/provider.ts';
import type { LogRecord, PrivatePayloads } from './records.ts';

type MessageOf<Role> = Extract<Message, { role: Role }>;

/** A user message, or a reply with the results of its calls. */
type Step = { user: MessageOf<'user'> } | ReplyStep;

interface ReplyStep {
  reply: MessageOf<'assistant'>;
  results: Map<string, MessageOf<'tool'>>;
}

export const LOST_RESULT = 'Interrupted: this call may or may not have run. Check before repeating it.';

/** The model's view of a session, folded from its records. Whatever they hold, `messages` is a valid history. */
export class Conversation {
  prefix: PrivatePayloads['prefix.set'] | undefined;
  private readonly steps: Step[] = [];
  private readonly topics = new Map<string, string>();
  private readonly callIds = new Set<string>();
  private lastReply: ReplyStep | undefined;
  /** True between a `reply` record and the last record that belongs to it. */
  private replyOpen = false;

  apply(record: LogRecord): void {
    const reply = this.replyOpen ? this.lastReply?.reply : undefined;
    this.replyOpen &&= record.kind === 'message.done' || record.kind === 'tool.call';
    switch (record.kind) {
      case 'turn.started':
        if (record.payload.command === undefined) this.addUserText(record.payload.prompt);
        break;
      case 'note':
        this.addUserText(record.payload.text);
        if (record.payload.topic) this.topics.set(record.payload.topic, record.payload.text);
        break;
      case 'prefix.set':
        this.prefix = record.payload;
        this.dropReasoning();
        break;
      case 'reply':
        this.lastReply = { reply: { role: 'assistant', text: '', calls: [], ...record.payload }, results: new Map() };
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
        this.lastReply?.results.set(record.payload.callId, toolMessage(record.payload));
        break;
    }
  }

  messages(): Message[] {
    const messages: Message[] = [];
    for (const step of this.steps) {
      if ('user' in step) messages.push(step.user);
      else if (messages.length > 0 && (step.reply.text || step.reply.calls.length > 0)) {
        messages.push(step.reply);
        for (const { callId, name } of step.reply.calls) {
          messages.push(step.results.get(callId) ?? { role: 'tool', callId, name, ok: false, text: LOST_RESULT });
        }
      }
    }
    return messages;
  }

  unansweredCalls(): ToolCall[] {
    return this.lastReply?.reply.calls.filter(({ callId }) => !this.lastReply?.results.has(callId)) ?? [];
  }

  hasCall(callId: string): boolean {
    return this.callIds.has(callId);
  }

  /** The note on `topic` that the model has last been given. */
  noteOn(topic: string): string | undefined {
    return this.topics.get(topic);
  }

  private addUserText(text: string): void {
    if (text.trim()) this.steps.push({ user: { role: 'user', text: text.toWellFormed() } });
  }

  /** Signed reasoning is bound to everything before it, so it cannot follow a new prefix. */
  private dropReasoning(): void {
    for (const step of this.steps) {
      if ('reply' in step && step.reply.replay) step.reply = { ...step.reply, replay: undefined };
    }
  }
}

export function toolMessage({ callId, name, ok, output, error }: StoredPayloads['tool.result']): MessageOf<'tool'> {
  const text = [output.trim() && output, error && `Error: ${error}`].filter(Boolean).join('\n');
  return { role: 'tool', callId, name, ok, text: text.toWellFormed() || '(no output)' };
}
