import type { Payloads } from '../../protocol/events.ts';
import { style } from '../../render/theme.ts';
import type { Handlers } from '../session/handlers.ts';
import type { UiState } from '../state.ts';
import { type Block, errorBlock, noteBlock, warningBlock } from '../transcript/blocks.ts';
import { between, oneLine, tokens } from '../views/format.ts';
import { stopAgents } from './agents-state.ts';
import { elapsed } from './panel.ts';

type TaskUpdate = Payloads['team.task.update'];

const TASK_NEWS: Record<TaskUpdate['status'], [block: (text: string) => Block, words: string]> = {
  queued: [noteBlock, 'is queued'],
  claimed: [noteBlock, 'started'],
  done: [noteBlock, 'is ready to merge'],
  merged: [noteBlock, 'merged'],
  conflict: [warningBlock, 'has a merge conflict'],
  failed: [errorBlock, 'failed'],
};

function taskBlock({ taskId, status, agentN, retries }: TaskUpdate): Block {
  const [block, words] = TASK_NEWS[status];
  const facts = [agentN !== null && `worker ${agentN}`, retries > 0 && `retry ${retries}`];
  return block([`Task ${oneLine(taskId)} ${words}`, ...facts].filter(Boolean).join(' · '));
}

/** What the main transcript tells of agents. These see the state as it is after the event. */
export const agentLineHandlers: Handlers<UiState> = {
  'subagent.done': ({ agents, transcript }, { sessionId, ok }) => {
    const agent = agents.runs.get(sessionId);
    if (!agent) return;
    const lead = `${ok ? style.accent('⏺') : style.danger('✗')} ${style.bold(agent.name)} ${ok ? 'finished' : 'failed'}: `;
    const facts = style.dim(` (${elapsed(agent, 0)}, ${tokens(agent.outputTokens)} tokens)`);
    transcript.add((width) => [between(lead, agent.task, width >= 60 ? facts : '', width)]);
  },
  'team.task.update': ({ transcript }, update) => transcript.add(taskBlock(update)),
  'turn.done': ({ agents, session }, _, { ts }) => {
    if (session.turns.length === 0) stopAgents(agents, Date.parse(ts));
  },
};
