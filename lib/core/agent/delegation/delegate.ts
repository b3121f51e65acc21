// The one way to hand work to an agent: the tool, `$name` and every workflow come through here.
import type * as z from 'zod/mini';
import { type ErrorCode, SnowpeaError } from '../../../protocol/errors.ts';
import type { Usage } from '../../../protocol/events.ts';
import type { Definition } from '../../extensions/definition.ts';
import { Library } from '../../extensions/library.ts';
import type { Session } from '../../session/session.ts';
import { defineTool, type Tool } from '../../tools/tool.ts';
import { note } from '../prompts.ts';
import { runModelTurn } from '../turn.ts';
import { AgentRun, type Labour, treeOf } from './agent-run.ts';
import { MAX_DEPTH, Role } from './role.ts';
import { activeTeam, allAgents, DEFAULT_AGENT, namesOf, roster, unknownAgent } from './roster.ts';

export interface Assignment {
  task: string;
  /** A definition's name. Left out: `executor`, else the active team's first member. */
  agent?: string;
  /** A workflow's own choice of role: an active team does not shut it out. */
  anyRoster?: boolean;
  /** Shown in place of the task. */
  title?: string;
  /** Narrows the definition's tools. */
  tools?: string[];
  model?: string;
  /** Counted from when it leaves the queue. */
  timeoutSec?: number;
  /** Another project directory (a git worktree), with links resolved. Settings, trust and rules stay the root's. */
  workdir?: string;
  /** Takes no seat of `agents.max_concurrent`. */
  unlimited?: boolean;
}

export interface Outcome {
  ok: boolean;
  /** The last reply, or why it failed. */
  summary: string;
  /** Set when an error ended it. */
  code?: ErrorCode;
  sessionId: string;
  usage: Usage;
}

/** Throws for a name that is unknown or not on the active team. */
export function findAgent(session: Session, name: string | undefined, anyRoster = false): Definition {
  const library = Library.of(session.root);
  const team = anyRoster ? undefined : activeTeam(session.settings());
  const choices = team ? roster(library, session.settings()) : allAgents(library);
  if (team && !choices[0]) {
    throw new SnowpeaError(
      'invalid_config',
      `The active team ${team.name} is gone or has no agents. Run /team use none, or pick another.`,
    );
  }
  const wanted = name?.trim();
  const definition = library.findAgent(wanted || DEFAULT_AGENT);
  if (definition && (!team || choices.some((choice) => choice.definition === definition))) return definition;
  if (!wanted && choices[0]) return choices[0].definition;
  if (!definition) throw unknownAgent(wanted || DEFAULT_AGENT, choices);
  const next = `Use one of: ${namesOf(choices)}. /team use none lifts the limit.`;
  throw new SnowpeaError('not_found', `${definition.name} is not on the active team ${team?.name}. ${next}`);
}

const oneTurn: Labour = (agent, signal) => runModelTurn(agent, agent.endpoint(), signal);

/** Throws only for an agent that cannot be used, without a model, at the depth limit, or once `signal` has stopped the agent. */
export function delegate(parent: Session, assignment: Assignment, signal: AbortSignal): Promise<Outcome> {
  return start(parent, assignment, oneTurn, signal);
}

/** The agent answers with a valid call of a `report` tool, alone in its reply. One that only replies is reminded once. */
export async function delegateForReport<Report>(
  parent: Session,
  assignment: Assignment,
  { description, schema }: { description: string; schema: z.ZodMiniType<Report> },
  signal: AbortSignal,
): Promise<Outcome & { report: Report | undefined }> {
  let report: Report | undefined;
  /** The calls of the reply in hand, and how many of them have their result. */
  const round = { calls: 0, results: 0 };
  const tool = defineTool({
    name: 'report',
    category: 'delegate',
    permission: 'read',
    description,
    parameters: schema,
    endsTurn: true,
    effects: () => [],
    async run(args) {
      // Beside other calls it would vouch for results that the agent has not seen.
      if (round.calls > 1)
        return { output: '', error: 'Not received. Read the other results, then call report alone.' };
      report = parent.log.secrets.clean(args);
      return 'Received.';
    },
  });
  const labour: Labour = async (agent, own) => {
    agent.log.listeners.add(({ kind }) => {
      if (kind === 'tool.result') round.results++;
      if (kind !== 'tool.call' && kind !== 'message.done') return;
      // An agent that goes on, as when a hook objects, has to report anew.
      report = undefined;
      if (round.results > 0) Object.assign(round, { calls: 0, results: 0 });
      if (kind === 'tool.call') round.calls++;
    });
    const end = await oneTurn(agent, own);
    if (end !== 'complete' || report !== undefined || agent.hooks.halted) return end;
    agent.log.record('note', { text: note('Only a call of the report tool counts as your answer. Call it now.') });
    return oneTurn(agent, own);
  };
  const outcome = await start(parent, assignment, labour, signal, tool);
  return { ...outcome, report: outcome.ok ? report : undefined };
}

async function start(
  parent: Session,
  assignment: Assignment,
  labour: Labour,
  signal: AbortSignal,
  reportTool?: Tool,
): Promise<Outcome> {
  signal.throwIfAborted();
  if (parent.lineage.length > MAX_DEPTH) {
    throw new SnowpeaError('turn_limit', `Agents nest at most ${MAX_DEPTH} deep. Do this task yourself.`);
  }
  const role = new Role(findAgent(parent, assignment.agent, assignment.anyRoster), assignment.tools, reportTool);
  // Without a model, the next step is set-up, and no agent has failed.
  parent.endpoint();
  const run = (): Promise<Outcome> => new AgentRun(parent, role, assignment).run(labour, signal);
  const outcome = await (treeOf(parent).runs.get(parent.id)?.waitFor(run, signal) ?? run());
  signal.throwIfAborted();
  return outcome;
}
