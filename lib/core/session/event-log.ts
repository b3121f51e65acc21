import { SnowpeaError, systemCode } from '../../protocol/errors.ts';
import type { EventOf, LivePayloads, Payloads, SessionEvent } from '../../protocol/events.ts';
import { Secrets } from '../settings/secrets.ts';
import { JsonlWriter, readLastRecords } from '../store/jsonl.ts';
import { DeltaBuffer } from './delta-buffer.ts';
import { isLogRecord, isPublic, type RecordPayloads } from './records.ts';
import type { SessionState } from './session-state.ts';

export type Entry = { [Kind in keyof RecordPayloads]: [Kind, RecordPayloads[Kind]] }[keyof RecordPayloads];
export type Listener = (event: SessionEvent) => void;

const REPLAY_BYTES = 4 * 1024 * 1024;
const REPLAY_EVENTS = 2000;

/** The newest stored events, from the start of a turn where there is one. */
export function recentEvents(path: string): { events: SessionEvent[]; truncated: boolean } {
  const { records, whole } = readLastRecords(path, REPLAY_BYTES);
  const events = (records as object[]).filter(isLogRecord).filter(isPublic);
  if (whole && events.length <= REPLAY_EVENTS) return { events, truncated: false };
  const newest = events.slice(-REPLAY_EVENTS);
  const start = newest.findIndex(({ kind }) => kind === 'turn.started');
  return { events: newest.slice(Math.max(start, 0)), truncated: true };
}

/** A session's one stream of events. Each is masked, then stored, then folded, and only then broadcast. */
export class EventLog {
  readonly path: string;
  readonly secrets: Secrets;
  readonly deltas: DeltaBuffer;
  readonly listeners = new Set<Listener>();
  private streamed = '';
  private readonly state: SessionState;
  private readonly writer: JsonlWriter;
  /** A session is saved from its first turn on; until then its records wait here. */
  private unsaved: string[] | undefined;

  constructor(path: string, state: SessionState, secrets = new Secrets()) {
    this.path = path;
    this.secrets = secrets;
    this.deltas = new DeltaBuffer(secrets, (kind, text) => this.broadcast(kind, { text }));
    this.state = state;
    this.writer = new JsonlWriter(path);
    this.unsaved = state.seq === 0 ? [] : undefined;
  }

  get saved(): boolean {
    return this.unsaved === undefined;
  }

  /** What has been streamed of a reply that is not done yet. */
  unfinishedReply(): string {
    this.deltas.flush();
    return this.streamed;
  }

  record<Kind extends keyof RecordPayloads>(kind: Kind, payload: RecordPayloads[Kind]): void {
    this.recordTogether([[kind, payload] as Entry]);
  }

  /** One write, so that a crash cannot part them. */
  recordTogether(entries: Entry[]): void {
    const records = entries.map(([kind, payload]) => this.stamp<RecordPayloads>(kind, payload));
    const lines = records.map((record) => JSON.stringify(record));
    if (this.unsaved && !records.some(({ kind }) => kind === 'turn.started')) this.unsaved.push(...lines);
    else this.write([...(this.unsaved ?? []), ...lines]);
    for (const record of records) this.state.apply(record);
    for (const record of records) if (isPublic(record)) this.send(record);
  }

  /** For the events that end a turn: clients must get them even when the disk is full. */
  recordOrBroadcast<Kind extends 'error' | 'turn.done' | 'subagent.done'>(
    kind: Kind,
    payload: RecordPayloads[Kind],
  ): void {
    try {
      this.record(kind, payload);
    } catch {
      this.send(this.stamp<Payloads>(kind, payload));
    }
  }

  broadcast<Kind extends keyof LivePayloads>(kind: Kind, payload: LivePayloads[Kind]): void {
    this.send(this.stamp<Payloads>(kind, payload));
  }

  recent(): { events: SessionEvent[]; truncated: boolean } {
    return this.saved ? recentEvents(this.path) : { events: [], truncated: false };
  }

  /** An event that restates the present for a client that has just joined. */
  restate<Kind extends keyof Payloads>(kind: Kind, payload: Payloads[Kind]): SessionEvent {
    const { id: sessionId, seq } = this.state;
    return { kind, sessionId, seq, ts: new Date().toISOString(), payload: this.secrets.clean(payload) } as SessionEvent;
  }

  close(): void {
    this.writer.close();
  }

  private stamp<Table>(kind: keyof Table, payload: unknown): EventOf<Table> {
    this.deltas.flush();
    const { id: sessionId } = this.state;
    const ts = new Date().toISOString();
    return { kind, sessionId, seq: ++this.state.seq, ts, payload: this.secrets.clean(payload) } as EventOf<Table>;
  }

  private send(event: SessionEvent): void {
    if (event.kind === 'message.delta') this.streamed += event.payload.text;
    else if (event.kind === 'message.reset' || (event.kind === 'message.done' && event.payload.role === 'assistant')) {
      this.streamed = '';
    }
    for (const listener of this.listeners) listener(event);
  }

  private write(lines: string[]): void {
    try {
      this.writer.append(lines);
      this.unsaved = undefined;
    } catch (error) {
      const next = 'Check the free disk space and permissions, then try again.';
      throw new SnowpeaError('internal', `Cannot save the session to ${this.path} (${systemCode(error)}). ${next}`);
    }
  }
}
