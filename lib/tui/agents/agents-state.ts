import type { AgentStatus, TodoItem } from '../../protocol/agents.ts';
import type { Usage } from '../../protocol/events.ts';
import type { Handlers } from '../session/handlers.ts';
import { oneLine } from '../views/format.ts';
import type { AgentView } from './agent-view.ts';

/** One run of an agent. Its texts are safe to draw. */
export interface Agent {
  sessionId: string;
  name: string;
  task: string;
  status: AgentStatus;
  startedAt: number;
  endedAt: number | undefined;
  outputTokens: number;
}

/** Whom a prompt can be handed to. */
export interface Roster {
  definitions: { name: string; description: string; source: string }[];
  team: { name: string; members: string[] } | undefined;
}

export interface AgentsState {
  /** By session, the oldest first. */
  readonly runs: Map<string, Agent>;
  /** Undefined until the daemon has told. */
  roster: Roster | undefined;
  /** Replaced, not changed, because views compare it by identity. */
  todos: TodoItem[];
  unfolded: boolean;
  /** The key of the panel row that has the cursor. */
  cursor: string | undefined;
  /** On show in place of the main transcript. */
  view: AgentView | undefined;
}

const KEPT_RUNS = 200;

export function initialAgents(): AgentsState {
  return { runs: new Map(), roster: undefined, todos: [], unfolded: false, cursor: undefined, view: undefined };
}

export const isAtWork = ({ endedAt }: Agent): boolean => endedAt === undefined;

export const agentsAtWork = ({ runs }: AgentsState): Agent[] => [...runs.values()].filter(isAtWork);

/** No agent outlives its turn, though a daemon that was killed has not said so. */
export function stopAgents(agents: AgentsState, at: number): void {
  for (const agent of agentsAtWork(agents)) Object.assign(agent, { status: 'error', endedAt: at });
}

function progress(agent: Agent, { status, usage }: { status: AgentStatus; usage: Usage }, ts: string): void {
  const at = Date.parse(ts);
  if (agent.status === 'queued') agent.startedAt = at;
  if (status === 'done' || status === 'error') agent.endedAt ??= at;
  Object.assign(agent, { status, outputTokens: usage.outputTokens });
}

export const agentHandlers: Handlers<AgentsState> = {
  'subagent.spawn': ({ runs }, { sessionId, name, task, status }, { ts }) => {
    const shown = { name: oneLine(name), task: oneLine(task) };
    runs.set(sessionId, {
      sessionId,
      ...shown,
      status,
      startedAt: Date.parse(ts),
      endedAt: undefined,
      outputTokens: 0,
    });
    const oldest = runs.size > KEPT_RUNS && [...runs.values()].find((agent) => !isAtWork(agent));
    if (oldest) runs.delete(oldest.sessionId);
  },
  'subagent.update': ({ runs }, update, { ts }) => {
    const agent = runs.get(update.sessionId);
    if (agent && isAtWork(agent)) progress(agent, update, ts);
  },
  'subagent.done': ({ runs }, done, { ts }) => {
    const agent = runs.get(done.sessionId);
    if (!agent) return;
    // A replay has no updates, so it never saw the agent leave the queue.
    agent.status = done.status;
    progress(agent, done, ts);
  },
  todos: (agents, { items }) => Object.assign(agents, { todos: items }),
  'turn.done': (agents) => {
    if (agents.todos.every(({ status }) => status === 'done')) agents.todos = [];
  },
};
