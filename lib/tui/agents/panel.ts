import type { AgentStatus } from '../../protocol/agents.ts';
import { plural } from '../../protocol/plural.ts';
import { type Style, style } from '../../render/theme.ts';
import { padEnd, plainText, textWidth, truncate } from '../../render/width.ts';
import { duration, oneLine, tokens } from '../views/format.ts';
import { type Agent, type AgentsState, isAtWork } from './agents-state.ts';

export type PanelEntry = { key: string } & (
  | { kind: 'main' }
  | { kind: 'run'; agent: Agent }
  /** Of the active team, and not yet given a task. */
  | { kind: 'member'; name: string }
  | { kind: 'folded'; count: number }
);

export const MAIN = 'main';
const FOLDED_ROWS = 7;
const NAME_COLUMN = 16;
/** Below this many columns for the task, the facts beside it get shorter. */
const TASK_ROOM = 14;
const LOOKS: Record<AgentStatus, [glyph: string, word: string, paint: Style]> = {
  queued: ['◯', 'queued', style.dim],
  running: ['✳', 'running', style.accent],
  done: ['◯', 'done', style.dim],
  error: ['✗', 'failed', style.danger],
};

/** The panel's rows from the top; none while no agent has run and no team is active. */
export function panelEntries({ runs, roster, unfolded, cursor, view }: AgentsState): PanelEntry[] {
  const team = roster?.team;
  if (runs.size === 0 && !team) return [];
  const all = [...runs.values()];
  // An agent that ends under the cursor keeps its row, so that Enter opens what was meant.
  const stays = (agent: Agent): boolean =>
    isAtWork(agent) || (!unfolded && (agent.sessionId === cursor || agent === view?.agent));
  const run = (agent: Agent): PanelEntry => ({ kind: 'run', key: agent.sessionId, agent });
  const unused = team?.members.filter((name) => !all.some((agent) => agent.name === name)) ?? [];
  const idle: PanelEntry[] = [
    ...all
      .filter((agent) => !stays(agent) && (team?.members.includes(agent.name) ?? true))
      .reverse()
      .map(run),
    ...unused.map((name): PanelEntry => ({ kind: 'member', key: `$${name}`, name })),
  ];
  const rest: PanelEntry[] =
    unfolded || idle.length === 0 ? idle : [{ kind: 'folded', key: 'idle', count: idle.length }];
  return [{ kind: 'main', key: MAIN }, ...all.filter(stays).map(run), ...rest];
}

export const elapsed = ({ startedAt, endedAt }: Agent, now: number): string => duration((endedAt ?? now) - startedAt);

/** How a run stands, from the fullest wording to the shortest. */
export function factsOf(agent: Agent, now: number): string[] {
  const [, word] = LOOKS[agent.status];
  if (agent.status === 'queued') return [word];
  const time = elapsed(agent, now);
  const spent = `${time} · ↓ ${tokens(agent.outputTokens)}`;
  return [`${word} · ${spent} tokens`, `${word} · ${spent}`, spent, time];
}

/** `lead` and `task` on the left, and on the right the fullest of `facts` that leaves the task some room. */
export function spread(lead: string, task: string, facts: string[], width: number): string {
  const room = (text: string): number => width - textWidth(lead) - text.length - 2;
  const fitting = facts.find((text) => room(text) >= Math.min(TASK_ROOM, textWidth(task))) ?? facts.at(-1) ?? '';
  const columns = Math.max(0, room(fitting));
  return truncate(`${lead}${padEnd(truncate(task, columns), columns)}  ${style.dim(fitting)}`, width);
}

function entryRow(entry: PanelEntry, { roster }: AgentsState, width: number, now: number): string {
  const team = roster?.team;
  if (entry.kind === 'main')
    return `${style.accent('●')} main${team ? style.dim(` · team ${oneLine(team.name)}`) : ''}`;
  if (entry.kind === 'folded') {
    return style.dim(`◯ ${plural(entry.count, 'idle agent')}${team ? ` · ${oneLine(team.members.join(', '))}` : ''}`);
  }
  const column = Math.min(NAME_COLUMN, width >> 2);
  const named = (name: string): string => `${padEnd(truncate(name, column), column)} `;
  if (entry.kind === 'member') return spread(style.dim(`◯ ${named(oneLine(entry.name))}`), '', ['idle'], width);
  const { agent } = entry;
  const [glyph, , paint] = LOOKS[agent.status];
  return spread(`${paint(glyph)} ${named(agent.name)}`, agent.task, factsOf(agent, now), width);
}

/** At most `room` rows, among them the one with the cursor. */
export function panelRows(agents: AgentsState, width: number, room: number, now: number): string[] {
  const entries = panelEntries(agents);
  const maxRows = Math.max(0, agents.unfolded ? room : Math.min(room, FOLDED_ROWS));
  const count = entries.length > maxRows && maxRows > 1 ? maxRows - 1 : maxRows;
  const first = Math.max(0, entries.findIndex(({ key }) => key === agents.cursor) - count + 1);
  const rows = entries.slice(first, first + count).map((entry) => {
    const row = truncate(entryRow(entry, agents, width, now), width);
    return entry.key === agents.cursor ? style.inverse(plainText(row)) : row;
  });
  if (count === maxRows) return rows;
  const below = entries.length - first - count;
  const more = [first > 0 && `↑ ${first} more`, below > 0 && `↓ ${below} more`].filter(Boolean).join(' · ');
  return [...rows, style.dim(truncate(more, width))];
}
