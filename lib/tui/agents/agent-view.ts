import type { SessionEvent } from '../../protocol/events.ts';
import { style } from '../../render/theme.ts';
import type { App } from '../app.ts';
import { box, boxInterior } from '../dialogs/box.ts';
import { dispatch, type Handlers } from '../session/handlers.ts';
import { initialSession, sessionHandlers } from '../session/session-state.ts';
import { noteBlock, promptBlock } from '../transcript/blocks.ts';
import { type Narrated, transcriptHandlers } from '../transcript/events.ts';
import { callDetail, callLine } from '../transcript/tool-calls.ts';
import { Transcript } from '../transcript/transcript.ts';
import { Viewport } from '../transcript/viewport.ts';
import { type Agent, isAtWork } from './agents-state.ts';
import { factsOf, spread } from './panel.ts';

const HINTS = ['↑↓ PgUp/PgDn scroll · Esc back to the main transcript', '↑↓ scroll · Esc back'];

/** One looks in here to see what an agent did, so its calls do not fold. */
const handlers: Handlers<Narrated> = {
  ...transcriptHandlers,
  'turn.started': ({ transcript }, { prompt }) => {
    const block = promptBlock(prompt);
    transcript.add((width) => block(width).slice(1));
  },
  'tool.result': (narrated, result, event) => {
    const { transcript } = narrated;
    const call = transcript.calls.running.get(result.callId);
    if (!call || !result.ok || call.diffShown) return dispatch(transcriptHandlers, narrated, event);
    transcript.calls.running.delete(result.callId);
    transcript.addCard({ block: callLine(call, result), detail: callDetail(call, result) });
  },
};

/** An agent's own conversation, in a box. */
export class AgentView {
  readonly agent: Agent;
  readonly transcript = new Transcript();
  readonly viewport = new Viewport(this.transcript);
  readonly session = initialSession('');
  readonly close: () => void;
  /** How far PgUp and PgDn scroll. */
  page = 1;
  /** Events that overtake the replay wait here for it. */
  private early: SessionEvent[] | undefined = [];

  constructor(agent: Agent, close: () => void) {
    this.agent = agent;
    this.close = close;
  }

  receive(event: SessionEvent): void {
    if (this.early) this.early.push(event);
    else {
      dispatch(handlers, this, event);
      dispatch(sessionHandlers, this.session, event);
    }
  }

  replay(events: SessionEvent[], truncated: boolean): void {
    const all = events.concat(this.early ?? []);
    this.early = undefined;
    if (truncated) this.transcript.add(noteBlock('The start of this session is not shown'));
    for (const event of all) this.receive(event);
    if (!isAtWork(this.agent)) this.transcript.settle();
  }

  /** At most `height` rows. */
  rows(width: number, height: number, now: number): string[] {
    if (height <= 0) return [];
    const { agent } = this;
    const inner = boxInterior(width, height);
    const facts = factsOf(agent, now).filter((text) => !text.endsWith('tokens'));
    const heading = spread(`◯ ${style.bold(agent.name)} · `, agent.task, facts, inner.width);
    const hint = HINTS.find((text) => text.length <= inner.width) ?? 'Esc back';
    this.page = Math.max(2, inner.height - 3);
    const body = this.viewport.rows(inner.width, Math.max(0, inner.height - 2));
    return box([heading, ...body, style.dim(hint)], width, height, style.dim, width);
  }
}

/** Shows what the agent has done so far, and follows it until the view is closed. */
export async function watchAgent(app: App, agent: Agent): Promise<void> {
  const { agents, session } = app.state;
  const { sessionId } = agent;
  const view = new AgentView(agent, () => {
    if (agents.view !== view) return;
    agents.view = undefined;
    if (session.link === 'connected') app.attempt(app.daemon.call('agent.unwatch', { sessionId }));
  });
  agents.view?.close();
  agents.view = view;
  try {
    const { events, truncated } = await app.daemon.call('agent.watch', { sessionId });
    view.replay(events, truncated);
  } catch (error) {
    view.close();
    throw error;
  }
}
