import { existsSync } from 'node:fs';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import type { Core } from '../core.ts';
import { newId } from '../store/ids.ts';
import { LOG_FORMAT } from './records.ts';
import { Session } from './session.ts';
import { SessionState } from './session-state.ts';
import { LOST_RESULT } from './steps.ts';
import { realWorkdir } from './workdir.ts';

export interface OpenRequest {
  workdir: string;
  surface: SessionSummary['originSurface'];
  resume?: string;
  mayMove?: boolean;
  mode?: Mode;
  provider?: string;
}

/** The sessions that are in memory: each stays while it has a client or a turn. */
export class OpenSessions {
  /** Called when a session opens or closes. */
  onChange: () => void = () => {};
  private readonly core: Core;
  private readonly sessions = new Map<string, Session>();
  private readonly closing = new Set<Promise<void>>();

  constructor(core: Core) {
    this.core = core;
  }

  get all(): Session[] {
    return [...this.sessions.values()];
  }

  /** `attach` runs before anything else can happen to the session, so its caller misses no event. */
  async open<Result>(
    request: OpenRequest,
    env: Environment,
    attach: (session: Session, warnings: string[]) => Result,
  ): Promise<Result> {
    const id = request.resume?.trim().toLowerCase();
    const saved = id === undefined || this.sessions.has(id) ? undefined : await this.load(id);
    const live = id === undefined ? undefined : this.sessions.get(id);
    const changesLive = live && (request.provider !== undefined || (request.mode ?? live.mode) !== live.mode);
    if (changesLive && request.surface === 'headless') {
      throw new SnowpeaError(
        'busy',
        `Session ${id} is open elsewhere, so a script cannot change its mode or model. Close it, or drop the flag.`,
      );
    }
    const session = live ?? this.add(saved ?? new SessionState(newId('s')), request, env);
    try {
      const warnings: string[] = [];
      if (!live) session.useEnvironment(env);
      if (!live && saved) warnings.push(...recover(session));
      else if (!live) begin(session, request);
      if (request.mode) session.setMode(request.mode);
      if (request.provider !== undefined) session.selectModel(request.provider, 'flag');
      else if (!live) session.selectModel();
      return attach(session, warnings);
    } finally {
      this.closeIfUnused(session);
    }
  }

  closeIfUnused(session: Session): void {
    if (session.log.listeners.size > 0 || session.turns.busy || this.sessions.get(session.id) !== session) return;
    this.sessions.delete(session.id);
    this.index(session);
    session.log.close();
    const closed = session.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
    this.onChange();
  }

  /** Interrupts every turn and waits until no session's process is left. */
  async stopAll(): Promise<void> {
    const stops = this.all.map(async (session) => {
      await session.turns.stop('interrupted');
      await session.close();
    });
    await Promise.allSettled([...stops, ...this.closing]);
  }

  async list(filter: { includeClosed?: boolean; workdir?: string }): Promise<SessionSummary[]> {
    const closed = filter.includeClosed ? await this.core.archive.list() : [];
    return [
      ...closed.filter(({ sessionId }) => !this.sessions.has(sessionId)),
      ...this.all.map(({ state }) => state.summary()),
    ]
      .filter(({ workdir }) => filter.workdir === undefined || workdir === filter.workdir)
      .sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : a.updatedAt > b.updatedAt ? -1 : 0));
  }

  async delete(id: string): Promise<string[]> {
    if (this.sessions.has(id)) throw new SnowpeaError('busy', `Session ${id} is live. Close it first, then delete it.`);
    if (!this.core.archive.has(id)) throw unknownSession(id);
    return this.core.archive.delete([id], (candidate) => this.sessions.has(candidate));
  }

  async clear(workdir: string | undefined): Promise<{ deleted: string[]; skipped: string[] }> {
    const ids = (await this.list({ includeClosed: true, workdir })).map(({ sessionId }) => sessionId);
    const deleted = await this.core.archive.delete(ids, (id) => this.sessions.has(id));
    return { deleted, skipped: ids.filter((id) => this.sessions.has(id)) };
  }

  private async load(id: string): Promise<SessionState> {
    const { archive } = this.core;
    if (!archive.has(id)) throw unknownSession(id);
    const state = await SessionState.load(id, archive.logOf(id));
    // With its first record damaged, only the index still knows where a session worked.
    state.workdir ??= (await archive.list()).find(({ sessionId }) => sessionId === id)?.workdir || undefined;
    return state;
  }

  private add(state: SessionState, request: OpenRequest, env: Environment): Session {
    const gone = state.workdir !== undefined && !existsSync(state.workdir);
    if (gone && !request.mayMove) {
      throw new SnowpeaError(
        'not_found',
        `Session ${state.id} worked in ${state.workdir}, which is gone. Name its new place with --cwd.`,
      );
    }
    const workdir = realWorkdir((gone ? undefined : state.workdir) ?? request.workdir);
    const onTurnEdge = (session: Session): void => {
      this.index(session);
      this.closeIfUnused(session);
    };
    const session = new Session({ core: this.core, state, workdir, env, onTurnEdge });
    if (state.seq > 0 && workdir !== state.workdir) session.log.record('session.moved', { workdir });
    this.sessions.set(session.id, session);
    this.onChange();
    return session;
  }

  private index(session: Session): void {
    if (session.log.saved) this.core.archive.update(session.state.summary());
  }
}

function begin(session: Session, { surface, mode }: OpenRequest): void {
  session.log.record('session.created', {
    format: LOG_FORMAT,
    workdir: session.workdir,
    mode: mode ?? session.settings().defaultMode ?? 'accept',
    originSurface: surface,
  });
}

/** Finishes what a crash left open, and returns the warnings for the user. */
function recover({ state, log }: Session): string[] {
  // A resumed session keeps its model, whatever the settings say now.
  if (state.model) state.model = { ...state.model, source: 'session' };
  for (const agent of [...state.openAgents.values()]) {
    const summary = 'The daemon stopped while this agent worked.';
    const usage = { inputTokens: 0, outputTokens: 0 };
    log.record('subagent.done', { ...agent, status: 'error', ok: false, usage, result: summary, summary });
  }
  for (const { callId, name } of state.conversation.unansweredCalls()) {
    log.record('tool.result', { callId, name, ok: false, output: '', error: LOST_RESULT });
  }
  for (const turnId of [...state.openTurns]) log.record('turn.done', { turnId, reason: 'interrupted' });
  const { found, reported } = state.damage;
  if (found <= reported) return [];
  log.record('log.damaged', { stretches: found });
  return [`Session ${state.id} has damaged records, which were skipped. Everything intact was loaded.`];
}

function unknownSession(id: string): SnowpeaError {
  return new SnowpeaError(
    'not_found',
    `There is no session ${id}. \`snowpea session list --include-closed\` lists them.`,
  );
}
