import { SnowpeaError } from '../../protocol/errors.ts';
import type { ContextUse, ModelChoice, Usage } from '../../protocol/events.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import { readRecords } from '../store/jsonl.ts';
import { Conversation } from './conversation.ts';
import { isLogRecord, LOG_FORMAT, type LogRecord } from './records.ts';

/** Everything that a session's records add up to. */
export class SessionState {
  readonly id: string;
  readonly conversation = new Conversation();
  readonly openTurns = new Set<string>();
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  workdir: string | undefined;
  mode: Mode = 'accept';
  model: ModelChoice | null = null;
  context: ContextUse | null = null;
  seq = 0;
  /** Damaged stretches of the log: how many it has, and how many the user knows of. */
  readonly damage = { found: 0, reported: 0 };
  private originSurface: SessionSummary['originSurface'] = 'tui';
  private createdAt = '';
  private updatedAt = '';
  private lastPrompt: string | null = null;

  constructor(id: string) {
    this.id = id;
  }

  static async load(id: string, logPath: string): Promise<SessionState> {
    const state = new SessionState(id);
    const unreadable = await readRecords(logPath, (record) => {
      if (!isLogRecord(record)) state.damage.found++;
      else if (record.kind === 'session.created' && record.payload.format > LOG_FORMAT) {
        throw new SnowpeaError('invalid_config', `Session ${id} was saved by a newer snowpea. Update to open it.`);
      } else {
        try {
          state.apply(record);
        } catch {
          state.damage.found++;
        }
      }
    });
    state.damage.found += unreadable;
    return state;
  }

  apply(record: LogRecord): void {
    this.seq = Math.max(this.seq, record.seq);
    this.createdAt ||= record.ts;
    this.updatedAt = record.ts;
    this.conversation.apply(record);
    switch (record.kind) {
      case 'session.created':
        ({ workdir: this.workdir, mode: this.mode, originSurface: this.originSurface } = record.payload);
        break;
      case 'turn.started':
        this.openTurns.add(record.payload.turnId);
        if (record.payload.command === undefined) this.lastPrompt = excerpt(record.payload.prompt);
        break;
      case 'turn.done':
        this.openTurns.delete(record.payload.turnId);
        break;
      case 'mode.changed':
        this.mode = record.payload.mode;
        break;
      case 'model.changed':
        this.model = record.payload;
        break;
      case 'usage':
        this.usage.inputTokens += record.payload.inputTokens;
        this.usage.outputTokens += record.payload.outputTokens;
        break;
      case 'context':
        this.context = record.payload;
        break;
      case 'log.damaged':
        this.damage.reported = record.payload.stretches;
        break;
    }
  }

  summary(): SessionSummary {
    return {
      sessionId: this.id,
      workdir: this.workdir ?? '',
      mode: this.mode,
      provider: this.model?.provider ?? null,
      model: this.model?.model ?? null,
      createdAt: this.createdAt,
      updatedAt: this.updatedAt,
      lastPrompt: this.lastPrompt,
      originSurface: this.originSurface,
      seq: this.seq,
      contextUsed: this.context?.used ?? null,
      contextWindow: this.context?.window ?? null,
    };
  }
}

/** Joined anew, because a slice would keep a huge prompt in memory. */
const excerpt = (prompt: string): string => [...prompt.slice(0, 400)].slice(0, 200).join('');
