import type { AgentIdentity } from '../../protocol/agents.ts';
import { type ErrorCode, SnowpeaError } from '../../protocol/errors.ts';
import type { ContextUse, ModelChoice, Usage } from '../../protocol/events.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import type { Effort } from '../providers/provider.ts';
import { readRecords } from '../store/jsonl.ts';
import { Conversation } from './conversation.ts';
import { isLogRecord, LOG_FORMAT, type LogRecord } from './records.ts';

/** Everything that a session's records add up to. */
export class SessionState {
  readonly id: string;
  readonly conversation = new Conversation();
  readonly openTurns = new Set<string>();
  /** Descendants that have been spawned and are not done. */
  readonly openAgents = new Map<string, AgentIdentity>();
  readonly errorCodes = new Set<ErrorCode>();
  readonly usage: Required<Usage> = {
    inputTokens: 0,
    outputTokens: 0,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    costUsd: 0,
  };
  readonly requests = { priced: 0, unpriced: 0, plan: 0 };
  workdir: string | undefined;
  mode: Mode = 'accept';
  model: ModelChoice | null = null;
  context: ContextUse | null = null;
  effort: Effort | null = null;
  seq = 0;
  /** Damaged stretches of the log: how many it has, and how many the user knows of. */
  readonly damage = { found: 0, reported: 0 };
  private originSurface: SessionSummary['originSurface'] = 'tui';
  /** The vendor's last count of the history, beside our estimate of the same history. */
  private measured: { tokens: number; estimate: number } | undefined;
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
      case 'session.moved':
        this.workdir = record.payload.workdir;
        break;
      case 'turn.started':
        this.openTurns.add(record.payload.turnId);
        if ((record.payload.command ?? '$') === '$') this.lastPrompt = excerpt(record.payload.prompt);
        break;
      case 'turn.done':
        this.openTurns.delete(record.payload.turnId);
        break;
      case 'subagent.spawn': {
        const { agentId, name, sessionId } = record.payload;
        this.openAgents.set(agentId, { agentId, name, sessionId });
        break;
      }
      case 'subagent.done':
        this.openAgents.delete(record.payload.agentId);
        break;
      case 'error':
        this.errorCodes.add(record.payload.code);
        break;
      case 'mode.changed':
        this.mode = record.payload.mode;
        break;
      case 'model.changed':
        this.model = record.payload;
        break;
      case 'usage':
        for (const key of Object.keys(this.usage) as (keyof Usage)[]) this.usage[key] += record.payload[key] ?? 0;
        this.requests[record.payload.plan ? 'plan' : record.payload.costUsd === undefined ? 'unpriced' : 'priced']++;
        break;
      case 'effort.set':
        this.effort = record.payload.effort;
        break;
      case 'context':
        this.context = record.payload;
        if (!record.payload.estimated)
          this.measured = { tokens: record.payload.used, estimate: this.conversation.estimateTokens() };
        break;
      case 'log.damaged':
        this.damage.reported = record.payload.stretches;
        break;
    }
  }

  /** How this model's tokens compare with our estimate, within what any tokenizer does. */
  tokensPerEstimate(): number {
    const { tokens = 1, estimate = 1 } = this.measured ?? {};
    return Math.min(Math.max(tokens / estimate, 0.75), 4);
  }

  /** The size of the next request: the vendor's last count plus what came since, unless the history has shrunk. */
  predictTokens(): number {
    const estimate = this.conversation.estimateTokens();
    const base = this.measured && estimate >= this.measured.estimate ? this.measured : { tokens: 0, estimate: 0 };
    return Math.round(base.tokens + (estimate - base.estimate) * this.tokensPerEstimate());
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
