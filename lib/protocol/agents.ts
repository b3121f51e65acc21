import * as z from 'zod/mini';
import type { SessionEvent, Usage } from './events.ts';
import { returns } from './method.ts';

export type AgentStatus = 'queued' | 'running' | 'done' | 'error';

export interface AgentIdentity {
  agentId: string;
  /** The name of its definition. */
  name: string;
  /** The agent's own session. */
  sessionId: string;
}

export interface TodoItem {
  text: string;
  status: 'pending' | 'active' | 'done';
}

/** All are sent on the root session's stream, for descendants at any depth. */
export interface StoredAgentPayloads {
  'subagent.spawn': AgentIdentity & { parentSessionId: string; status: AgentStatus; task: string };
  /** `result` and `summary` both hold the last reply, or why the agent failed. */
  'subagent.done': AgentIdentity & { status: AgentStatus; ok: boolean; usage: Usage; result: string; summary: string };
  'team.task.update': {
    teamId: string;
    taskId: string;
    status: 'queued' | 'claimed' | 'done' | 'merged' | 'conflict' | 'failed';
    agentN: number | null;
    assignee: string | null;
    retries: number;
  };
  /** Each replaces the last. */
  todos: { items: TodoItem[] };
}

export interface LiveAgentPayloads {
  /** `text` and `lastText` both hold one line on what the agent is doing; `usage` is its total so far. */
  'subagent.update': AgentIdentity & { status: AgentStatus; text: string; lastText: string; usage: Usage };
}

interface Listed {
  name: string;
  description: string;
  /** `builtin`, `global`, `plugin:<name>` or `project`. */
  source: string;
  path: string | null;
}

export type TeamListing = Listed & { kind: 'team'; members: string[]; active: boolean };

export type AgentListing =
  | (Listed & { kind: 'definition' })
  | (Listed & AgentIdentity & { kind: 'subagent'; status: AgentStatus; task: string; parentSessionId: string })
  | TeamListing;

const team = { workdir: z.string(), name: z.string() };

export const agentMethods = {
  /** Definitions, then the agents that are queued or running in any session, then teams. */
  'agents.list': returns<AgentListing[]>()(z.object({ workdir: z.string() })),
  /** Replays a running or finished descendant of a session that the client has open, then sends its events. */
  'agent.watch': returns<{ events: SessionEvent[]; truncated: boolean }>()(z.object({ sessionId: z.string() })),
  'agent.unwatch': returns()(z.object({ sessionId: z.string() })),
  /** Adds a team to the project's settings, and activates it. */
  'teams.create': returns<{ message: string }>()(z.object({ ...team, members: z.array(z.string()) })),
  /** The name `none` leaves no team active. */
  'teams.use': returns<{ message: string }>()(z.object(team)),
  'teams.delete': returns<{ message: string }>()(z.object(team)),
};
