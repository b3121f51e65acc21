import type { AgentIdentity, AgentStatus } from '../../../protocol/agents.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { SessionEvent, Usage } from '../../../protocol/events.ts';
import { callSubject } from '../../../protocol/main-argument.ts';
import type { Session } from '../../session/session.ts';
import { clip, tail } from '../../tools/bounds.ts';
import { projectPath } from '../../tools/paths.ts';

const UPDATE_INTERVAL_MS = 250;
const LINE_CHARS = 160;

/** Passes up what the user must see of an agent: its state, usage, changes and denials. */
export class Relay {
  readonly identity: AgentIdentity;
  status: AgentStatus;
  lastReply = '';
  /** Set once the turn has thrown: that error is the outcome, and not the parent's own. */
  failure: Failure | undefined;
  private readonly agent: Session;
  private readonly parent: Session;
  private activity = '';
  private streamed = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(agent: Session, parent: Session, identity: AgentIdentity, task: string, status: AgentStatus) {
    this.agent = agent;
    this.parent = parent;
    this.identity = identity;
    this.status = status;
    agent.root.log.record('subagent.spawn', { ...identity, parentSessionId: parent.id, status, task });
    agent.log.listeners.add((event) => this.pass(event));
  }

  /** Its descendants' included. */
  get usage(): Usage {
    const { usage, requests } = this.agent.state;
    return { ...usage, costUsd: requests.priced > 0 ? usage.costUsd : undefined };
  }

  running(): void {
    this.status = 'running';
    this.update();
  }

  done(ok: boolean, summary: string): void {
    clearTimeout(this.timer);
    const { identity, usage } = this;
    this.status = ok ? 'done' : 'error';
    this.agent.root.log.recordOrBroadcast('subagent.done', {
      ...identity,
      status: this.status,
      ok,
      usage,
      result: summary,
      summary,
    });
  }

  /** What goes to the parent's log reaches the root through the parent's own relay. */
  private pass({ kind, payload }: SessionEvent): void {
    const { log, workdir } = this.parent;
    const { name, agentId } = this.identity;
    switch (kind) {
      case 'usage':
        log.record('usage', payload);
        this.show(this.activity);
        break;
      case 'diff': {
        const path = projectPath(workdir, this.agent.resolve(payload.path));
        log.record('diff', { agent: name, ...payload, callId: payload.agent ? payload.callId : agentId, path });
        break;
      }
      case 'error':
        if (this.failure === undefined) log.record('error', { ...payload, message: `${name}: ${payload.message}` });
        break;
      case 'notice':
        log.broadcast('notice', { message: `${name}: ${payload.message}` });
        break;
      case 'retry':
        this.show(`Attempt ${payload.attempt} of ${payload.maxAttempts}: ${payload.reason}`);
        break;
      case 'message.delta':
        this.streamed = tail(this.streamed + payload.text, LINE_CHARS);
        this.show(this.streamed.trimEnd().split('\n').at(-1) ?? '');
        break;
      case 'message.done':
        this.lastReply = payload.text;
        this.streamed = '';
        break;
      case 'tool.call':
        this.show(`${payload.name} ${callSubject(payload.args)}`);
        break;
    }
  }

  private show(activity: string): void {
    this.activity = clip(activity, LINE_CHARS).replace(/\s+/g, ' ').trim();
    this.timer ??= setTimeout(() => this.update(), UPDATE_INTERVAL_MS);
  }

  private update(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { identity, status, activity: text, usage } = this;
    this.agent.root.log.broadcast('subagent.update', { ...identity, status, text, lastText: text, usage });
  }
}
