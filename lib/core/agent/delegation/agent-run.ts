import { describeFailure } from '../../../protocol/errors.ts';
import type { TurnEnd } from '../../../protocol/events.ts';
import { LOG_FORMAT } from '../../session/records.ts';
import { Session } from '../../session/session.ts';
import { SessionState } from '../../session/session-state.ts';
import { newId } from '../../store/ids.ts';
import { agentModel } from './agent-model.ts';
import type { Assignment, Outcome } from './delegate.ts';
import { Relay } from './relay.ts';
import type { Role } from './role.ts';
import { Seats } from './seats.ts';

/** What an agent does in its one turn. */
export type Labour = (agent: Session, signal: AbortSignal) => Promise<TurnEnd>;

interface Tree {
  seats: Seats;
  /** Those queued or running, by their session's id. */
  runs: Map<string, AgentRun>;
}

const trees = new WeakMap<Session, Tree>();

export function treeOf({ root }: Session): Tree {
  const tree = trees.get(root) ?? { seats: new Seats(() => root.settings().agents.max_concurrent), runs: new Map() };
  trees.set(root, tree);
  return tree;
}

/** One agent, from its spawning until its last process has stopped. */
export class AgentRun {
  readonly session: Session;
  readonly parent: Session;
  readonly role: Role;
  readonly relay: Relay;
  readonly task: string;
  private readonly assignment: Assignment;
  private readonly tree: Tree;
  private children = 0;

  constructor(parent: Session, role: Role, assignment: Assignment) {
    const { core, env } = parent;
    const { workdir = parent.workdir, title, task, unlimited } = assignment;
    const state = new SessionState(newId('s'));
    this.session = new Session({ core, state, workdir, env, parent, role, onTurnEdge() {} });
    this.session.log.record('session.created', {
      format: LOG_FORMAT,
      workdir,
      mode: role.mode,
      originSurface: parent.surface,
    });
    this.parent = parent;
    this.role = role;
    this.task = title ?? task;
    this.assignment = assignment;
    this.tree = treeOf(parent);
    const identity = { agentId: role.agentId, name: role.name, sessionId: state.id };
    this.relay = new Relay(
      this.session,
      parent,
      identity,
      this.task,
      unlimited || this.tree.seats.free ? 'running' : 'queued',
    );
  }

  async run(labour: Labour, signal: AbortSignal): Promise<Outcome> {
    const { session, relay, tree } = this;
    const interrupt = (): void => void session.turns.stop('interrupted');
    tree.runs.set(session.id, this);
    signal.addEventListener('abort', interrupt);
    const end = await new Promise<TurnEnd>((resolve) => {
      session.log.listeners.add(({ kind, payload }) => {
        if (kind === 'turn.done') resolve(payload.reason);
      });
      session.turns.submit({ prompt: this.assignment.task, run: (own) => this.work(labour, own) });
    });
    signal.removeEventListener('abort', interrupt);
    await session.close().catch(() => {});
    session.log.close();
    const problem = this.problem(end);
    const lastWords = relay.lastReply.trim() && `\n\nIts last message:\n${relay.lastReply}`;
    const summary = problem === undefined ? relay.lastReply : `${problem}${lastWords}`;
    tree.runs.delete(session.id);
    relay.done(problem === undefined, summary);
    tree.seats.leave(this);
    return { ok: problem === undefined, summary, code: relay.failure?.code, sessionId: session.id, usage: relay.usage };
  }

  /** Lends out its seat while it waits for a child, and queues again after the last. */
  async waitFor(child: () => Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
    this.children++;
    this.tree.seats.leave(this);
    try {
      return await child();
    } finally {
      if (--this.children === 0) await this.sit(signal);
    }
  }

  private async sit(signal: AbortSignal): Promise<void> {
    if (!this.assignment.unlimited) await this.tree.seats.take(this, signal);
  }

  private async work(labour: Labour, signal: AbortSignal): Promise<TurnEnd> {
    const { session, parent, role, relay } = this;
    const { timeoutSec, model } = this.assignment;
    let timer: NodeJS.Timeout | undefined;
    try {
      session.log.record('model.changed', agentModel(parent, role, model));
      if (parent.state.effort) session.log.record('effort.set', { effort: parent.state.effort });
      await this.sit(signal);
      if (timeoutSec) timer = setTimeout(() => void session.turns.stop('timeout'), timeoutSec * 1000);
      relay.running();
      session.beginTurn();
      return await labour(session, signal);
    } catch (error) {
      relay.failure = session.log.secrets.clean(describeFailure(error));
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  private problem(end: TurnEnd): string | undefined {
    return {
      complete: this.session.hooks.halted ? 'A hook stopped it.' : undefined,
      interrupted: 'Interrupted.',
      timeout: `Timed out after ${this.assignment.timeoutSec} s.`,
      denied: 'Stopped after its calls were denied.',
      error: this.relay.failure?.message ?? 'Its log could not be saved.',
    }[end];
  }
}
