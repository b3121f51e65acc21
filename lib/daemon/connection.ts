import type { Listener } from '../core/session/event-log.ts';
import type { OpenSessions } from '../core/session/open-sessions.ts';
import type { Session } from '../core/session/session.ts';
import type { Channel } from '../protocol/channel.ts';
import { SnowpeaError } from '../protocol/errors.ts';
import type { Environment } from '../protocol/home.ts';
import type { SessionSummary } from '../protocol/sessions.ts';

export interface Attachment {
  session: Session;
  surface: SessionSummary['originSurface'];
  /** The turns that this client started. */
  turnIds: Set<string>;
}

/** One client: its environment, and the sessions whose events it gets. */
export class Connection {
  env: Environment = {};
  buildId = '';
  private readonly sessions: OpenSessions;
  readonly attachments = new Map<string, Attachment>();
  /** Agents whose own events this client gets. */
  private readonly watched = new Map<string, Session>();
  private readonly listener: Listener;
  private closed = false;
  private readonly cleanups: (() => Promise<unknown>)[] = [];
  private lastInOrder: Promise<unknown> = Promise.resolve();

  constructor(channel: Channel, sessions: OpenSessions) {
    this.sessions = sessions;
    this.listener = (event) => channel.send({ jsonrpc: '2.0', method: 'session.event', params: event });
  }

  attach(session: Session, surface: Attachment['surface']): void {
    if (this.closed || this.attachments.has(session.id)) return;
    this.attachments.set(session.id, { session, surface, turnIds: new Set() });
    session.log.listeners.add(this.listener);
  }

  watch(agent: Session): void {
    this.watched.set(agent.id, agent);
    agent.log.listeners.add(this.listener);
  }

  unwatch(sessionId: string): void {
    this.watched.get(sessionId)?.log.listeners.delete(this.listener);
    this.watched.delete(sessionId);
  }

  attachment(sessionId: string): Attachment {
    const attachment = this.attachments.get(sessionId);
    if (!attachment) throw new SnowpeaError('not_found', `This client has not opened session ${sessionId}.`);
    return attachment;
  }

  /** A terminal's turn runs on without it; a script's has nobody left to read it. */
  leave(sessionId: string): void {
    const { session, surface, turnIds } = this.attachment(sessionId);
    this.attachments.delete(sessionId);
    session.log.listeners.delete(this.listener);
    for (const agent of this.watched.values()) if (agent.root === session) this.unwatch(agent.id);
    if (surface === 'headless') void session.turns.stop('interrupted', turnIds);
    this.sessions.closeIfUnused(session);
  }

  /** For requests that must not overtake each other, although one may take a while to prepare. */
  inOrder<Result>(request: () => Result | Promise<Result>): Promise<Result> {
    const result = this.lastInOrder.then(request);
    this.lastInOrder = result.catch(() => {});
    return result;
  }

  /** For processes and files that must not outlive the client. */
  onClose(cleanup: () => Promise<unknown>): void {
    this.cleanups.push(cleanup);
    if (this.closed) void this.release();
  }

  async release(): Promise<void> {
    await Promise.allSettled(this.cleanups.map((cleanup) => cleanup()));
  }

  close(): void {
    this.closed = true;
    void this.release();
    for (const sessionId of [...this.attachments.keys()]) this.leave(sessionId);
  }
}
