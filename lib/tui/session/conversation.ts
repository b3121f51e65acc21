import type { Params } from '../../protocol/api.ts';
import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import type { SessionEvent } from '../../protocol/events.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { OpenedSession } from '../../protocol/sessions.ts';
import { initialAgents, stopAgents } from '../agents/agents-state.ts';
import { leavePanel } from '../agents/panel-keys.ts';
import { planHandlers, withdrawPlanOffer } from '../agents/plan-offer.ts';
import { refreshRoster, rosterHandlers } from '../agents/roster.ts';
import type { App } from '../app.ts';
import { removeChips } from '../attachments/attach.ts';
import { applyEvent } from '../state.ts';
import { type Block, dividerBlock, droppedBlock, noteBlock, warningBlock } from '../transcript/blocks.ts';
import { bannerFacts, lastSessionOffer } from '../views/banner.ts';
import { voiceHandlers } from '../voice/voice.ts';
import { askApproval, askQuestion, attentionHandlers, withdrawRequests } from './attention.ts';
import { dispatch } from './handlers.ts';
import { AT_REST } from './session-state.ts';

type OpenParams = Partial<Params<'session.open'>>;

/** Sessions that were opened but never prompted come before the one to offer. */
const OFFER_CANDIDATES = 20;
const STREAMS: SessionEvent['kind'][] = ['message.delta', 'reasoning.delta', 'tool.progress', 'subagent.update'];

/** Keeps the interface attached to one session of the daemon. */
export class Conversation {
  /** The session that `R` continues, until the first prompt. */
  offered: string | undefined;
  private readonly app: App;
  private tasks: Promise<unknown> = Promise.resolve();
  /** Events that overtake the answer to `session.open` wait here for it. */
  private early: SessionEvent[] | undefined;
  /** A no holds for the next session too. */
  private askedTrust = '';

  constructor(app: App) {
    this.app = app;
  }

  /** Runs `task` after those before it, so that what is typed ahead happens in order. */
  inOrder<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.tasks.then(task);
    this.tasks = result.catch(() => {});
    return result;
  }

  start(): Promise<void> {
    return this.inOrder(async () => {
      // Forking the daemon blocks for some milliseconds; keys that are already waiting are echoed first.
      await new Promise(setImmediate);
      const { resume, mayMove, mode, provider } = this.app.options;
      const opened = await this.open({ resume, mayMove, mode, provider, replay: true }, bannerFacts);
      this.app.display.terminal.identify();
      if (!resume) await this.offerLastSession();
      await this.prepare(opened);
    });
  }

  /** Moves to a saved session, or without `resume` to a new one. */
  async switchTo(resume?: string): Promise<void> {
    const { sessionId, mode } = this.app.state.session;
    if (resume === sessionId) throw new SnowpeaError('invalid_params', 'That is the session you are in.');
    const params = resume ? { resume, replay: true } : { mode, provider: this.app.options.provider };
    const heading =
      (opened: OpenedSession): Block =>
      (width) => ['', ...dividerBlock(resume ? `resumed ${opened.sessionId}` : 'new session')(width)];
    const opened = await this.open(params, heading);
    this.offered = undefined;
    await this.app.daemon.call('session.leave', { sessionId });
    await this.prepare(opened);
  }

  async send(text: string): Promise<void> {
    const { app } = this;
    const { session } = app.state;
    const waiting = { text };
    const held = session.link !== 'connected';
    if (held) session.unsent = [...session.unsent, waiting];
    if (!text.startsWith('/')) this.offered = undefined;
    try {
      await this.inOrder(async () => {
        const dropped = held && !session.unsent.includes(waiting);
        if (dropped) return;
        // They stay until the daemon has taken them, so a refusal loses none.
        const { chips } = app.state;
        const attachments = chips.map(({ path }) => path);
        const { attached } = await app.daemon.call('session.prompt', {
          sessionId: session.sessionId,
          text,
          attachments,
        });
        if (attached) removeChips(app.state, chips);
      });
    } catch (error) {
      if (!app.state.draft.text) app.state.draft.recall(text);
      throw error;
    } finally {
      session.unsent = session.unsent.filter((other) => other !== waiting);
    }
  }

  /** `choose` sees the mode as it is once earlier changes have applied. */
  setMode(choose: (current: Mode) => Mode): Promise<void> {
    const { session } = this.app.state;
    return this.inOrder(async () => {
      await this.app.daemon.call('session.setMode', {
        sessionId: session.sessionId,
        mode: choose(session.mode ?? 'accept'),
      });
    });
  }

  async interrupt(): Promise<void> {
    const { session, transcript } = this.app.state;
    if (session.unsent.length > 0) transcript.add(droppedBlock(session.unsent.length));
    session.unsent = [];
    if (session.turns.length > 0) await this.app.daemon.call('session.interrupt', { sessionId: session.sessionId });
  }

  receive(event: SessionEvent): void {
    const { app } = this;
    if (this.early) this.early.push(event);
    else if (event.sessionId === app.state.session.sessionId) {
      dispatch(attentionHandlers, app, event);
      dispatch(voiceHandlers, app, event);
      dispatch(planHandlers, app, event);
      dispatch(rosterHandlers, app, event);
      applyEvent(app.state, event);
      app.display.changed(STREAMS.includes(event.kind));
    } else if (event.sessionId === app.state.agents.view?.agent.sessionId) {
      app.state.agents.view.receive(event);
      app.display.changed(true);
    }
  }

  /** Reconnecting waits for a key: doing it at once would undo `snowpea daemon stop`. */
  lost(): void {
    const { session, transcript } = this.app.state;
    const cutOff = session.turns.length > 0 ? ', which ended the turn' : '';
    session.link = 'disconnected';
    this.rest();
    transcript.add(warningBlock(`The daemon stopped${cutOff}. Press any key to reconnect.`));
    this.app.display.changed();
  }

  reconnect(): Promise<void> {
    const { session } = this.app.state;
    session.link = 'connecting';
    return this.inOrder(async () => {
      const heading = (): Block => noteBlock('Reconnected');
      try {
        await this.open({ resume: session.sessionId }, heading).catch((error) => {
          if (describeFailure(error).code !== 'not_found') throw error;
          return this.open({ mode: session.mode, provider: this.app.options.provider }, heading);
        });
      } catch (error) {
        session.link = 'disconnected';
        throw error;
      }
    });
  }

  private rest(): void {
    this.app.state.transcript.settle();
    Object.assign(this.app.state.session, AT_REST);
    withdrawRequests(this.app);
    withdrawPlanOffer(this.app);
    leavePanel(this.app);
    stopAgents(this.app.state.agents, Date.now());
  }

  private async open(params: OpenParams, heading: (opened: OpenedSession) => Block): Promise<OpenedSession> {
    const { app } = this;
    const { session, transcript } = app.state;
    const early: SessionEvent[] = [];
    this.early = early;
    try {
      const opened = await app.daemon.call('session.open', { workdir: session.workdir, surface: 'tui', ...params });
      const { sessionId, workdir, mode, model, usage, context } = opened;
      this.rest();
      if (sessionId !== session.sessionId) app.state.agents = initialAgents();
      transcript.add(heading(opened));
      if (opened.truncated) transcript.add(noteBlock('The start of this session is not shown'));
      for (const event of opened.events) applyEvent(app.state, event);
      if (session.turns.length === 0) transcript.settle();
      Object.assign(session, {
        sessionId,
        workdir,
        mode,
        model,
        usage,
        context,
        link: 'connected',
        saved: Boolean(params.resume),
      });
      app.state.voice.readsReplies ??= opened.autoSpeak;
      for (const warning of opened.warnings) transcript.add(warningBlock(warning));
      for (const request of opened.pendingApprovals) app.attempt(askApproval(app, request));
      for (const question of opened.pendingQuestions) app.attempt(askQuestion(app, question));
      app.attempt(refreshRoster(app));
      return opened;
    } finally {
      this.early = undefined;
      for (const event of early) this.receive(event);
      app.display.changed();
    }
  }

  private async offerLastSession(): Promise<void> {
    const { session, transcript } = this.app.state;
    const params = { workdir: session.workdir, includeClosed: true, limit: OFFER_CANDIDATES };
    const last = (await this.app.daemon.call('session.list', params)).find(({ lastPrompt }) => lastPrompt !== null);
    if (!last || session.unsent.length > 0) return;
    this.offered = last.sessionId;
    transcript.add(lastSessionOffer(last));
  }

  /** Asks what must be settled before the first prompt. */
  private async prepare({ workdir, untrusted }: OpenedSession): Promise<void> {
    const question = [workdir, ...untrusted].join('\n');
    const isNew = untrusted.length > 0 && question !== this.askedTrust;
    this.askedTrust = question;
    if (isNew) await (await import('./trust.ts')).askTrust(this.app, untrusted);
    if (!this.app.state.session.model) await (await import('./first-launch.ts')).setUpProvider(this.app);
  }
}
