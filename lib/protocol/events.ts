import type { LiveAgentPayloads, StoredAgentPayloads } from './agents.ts';
import type { ApprovalRequest } from './approvals.ts';
import type { AttachedFile, StoredMedia } from './attachments.ts';
import type { Spoken } from './audio.ts';
import type { Failure } from './errors.ts';
import type { Mode } from './modes.ts';
import type { Question } from './questions.ts';

export type TurnEnd = 'complete' | 'interrupted' | 'error' | 'denied' | 'timeout';

export interface Usage {
  /** Includes the tokens read from and written to the vendor's cache. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** At list prices; absent when the model has none. */
  costUsd?: number;
}

export interface ContextUse {
  used: number;
  window: number | null;
  percent: number | null;
  /** True when the vendor reported no usage and `used` comes from counting characters. */
  estimated: boolean;
  provider: string;
  model: string;
}

/** Where the choice of model came from. */
export type ModelSource = 'flag' | 'session' | 'environment' | 'project' | 'settings' | 'detected';

export interface ModelChoice {
  provider: string;
  model: string;
  source: ModelSource;
}

/** Events that are written to the session's log, then broadcast. */
export interface StoredPayloads extends StoredAgentPayloads {
  /** `command` names the slash command (or `!`, `$`) that runs instead of a model turn; it may overlap a running turn. */
  'turn.started': { turnId: string; prompt: string; queued: number; command?: string; attachments?: AttachedFile[] };
  'turn.done': { turnId: string; reason: TurnEnd };
  /** `assistant` repeats the whole text of the deltas before it; `system` is Markdown from a command. */
  'message.done': { text: string; role: 'assistant' | 'system'; interrupted?: true };
  /** All calls of one reply are announced together; reads or delegations then run at once, the others in order. */
  'tool.call': { callId: string; name: string; args: Record<string, unknown> };
  /** A failed call has the reason in `error`, and whatever it printed in `output`. */
  'tool.result': {
    callId: string;
    name: string;
    ok: boolean;
    output: string;
    error: string | null;
    media?: StoredMedia;
  };
  /**
   * A unified diff, sent before its call's result. A new file's patch starts with `--- /dev/null`.
   * A descendant's change names the `agent`, and has its `agentId` as `callId`.
   */
  diff: { callId: string; path: string; patch: string; agent?: string };
  /** From `text_to_speech`, before its result. */
  'audio.spoken': Spoken;
  'mode.changed': { mode: Mode };
  'model.changed': ModelChoice;
  /** With `plan`, a subscription paid for the request, so it has no cost. */
  usage: Usage & { plan?: true };
  context: ContextUse;
  /** `before` and `after` are tokens; `kept` is how many messages stayed as they were. */
  compaction: { before: number; after: number; kept: number; summaryChars: number; auto: boolean };
  /** Only `turn.done` ends a turn: a denied call reports an error, and the turn goes on. */
  error: Failure;
}

/** Events that are only broadcast. */
export interface LivePayloads extends LiveAgentPayloads {
  'message.delta': { text: string };
  'reasoning.delta': { text: string };
  /** The deltas since the last `message.done` are void: the reply starts again. */
  'message.reset': Record<string, never>;
  retry: { attempt: number; maxAttempts: number; delayMs: number; reason: string };
  /** The last lines that a running command has printed; each event replaces the one before. */
  'tool.progress': { callId: string; tail: string };
  'turn.queued': { turnId: string; position: number; queued: number; prompt: string };
  'turn.dequeued': { turnId: string; reason: 'started' | 'dropped'; queued: number };
  'approval.requested': ApprovalRequest;
  'approval.resolved': { requestId: string; allowed: boolean };
  'question.asked': Question;
  'question.resolved': { questionId: string };
  /** How many of the session's background commands are running. */
  'processes.changed': { running: number };
  notice: { message: string };
}

export type Payloads = StoredPayloads & LivePayloads;

export type EventOf<Table> = {
  [Kind in keyof Table]: { kind: Kind; sessionId: string; seq: number; ts: string; payload: Table[Kind] };
}[keyof Table];

export type SessionEvent = EventOf<Payloads>;
