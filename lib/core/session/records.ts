import type { StoredMedia } from '../../protocol/attachments.ts';
import type { EventOf, StoredPayloads } from '../../protocol/events.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import type { Effort, Replay } from '../providers/provider.ts';

export const LOG_FORMAT = 1;

/** Records that only the daemon reads: they are stored but never broadcast. */
export interface PrivatePayloads {
  'session.created': {
    format: number;
    workdir: string;
    mode: Mode;
    originSurface: SessionSummary['originSurface'];
  };
  'session.moved': { workdir: string };
  /** What every request starts with from here on. */
  'prefix.set': { system: string; tools: string[]; toolTokens: number };
  'effort.set': { effort: Effort | null };
  /** Text for the model that the user did not type. A later note on the same `topic` supersedes it. */
  note: { text: string; topic?: string; media?: StoredMedia };
  /** Opens one reply of the model: its `message.done` and `tool.call` records follow at once. */
  reply: { replay?: Replay };
  /** The steps before record `keepFrom` give way to the summary. */
  'history.summarised': { summary: string; keepFrom: number };
  /** Results, attachments and arguments up to record `through` are cut to `maxChars` each. */
  'history.shortened': { through: number; maxChars: number };
  /** The images and PDFs of these records give way to their names. */
  'history.mediaDropped': { seqs: number[] };
  /** Calls up to record `through` are dropped with their results. */
  'history.dropped': { through: number };
  /** The steps from record `from` on are dropped: a prompt that could not be sent. */
  'history.withdrawn': { from: number };
  /** The user has been told of this many damaged stretches. */
  'log.damaged': { stretches: number };
}

export type RecordPayloads = StoredPayloads & PrivatePayloads;
export type LogRecord = EventOf<RecordPayloads>;

const PRIVATE_KINDS: Record<keyof PrivatePayloads, true> = {
  'session.created': true,
  'session.moved': true,
  'prefix.set': true,
  'history.dropped': true,
  note: true,
  reply: true,
  'effort.set': true,
  'history.summarised': true,
  'history.shortened': true,
  'history.mediaDropped': true,
  'history.withdrawn': true,
  'log.damaged': true,
};

export function isPublic(record: LogRecord): record is EventOf<StoredPayloads> {
  return !(record.kind in PRIVATE_KINDS);
}

export function isLogRecord(value: object): value is LogRecord {
  const { kind, seq, ts, payload } = value as Partial<LogRecord>;
  return typeof kind === 'string' && typeof seq === 'number' && typeof ts === 'string' && payload instanceof Object;
}
