import { addressedAgent } from '../../protocol/addressing.ts';
import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';
import type { App } from '../app.ts';
import type { CompletionSource } from '../editor/completion.ts';
import type { Handlers } from '../session/handlers.ts';
import { oneLine } from '../views/format.ts';
import { memo } from '../views/memo.ts';
import type { Roster } from './agents-state.ts';

/** Asks the daemon who there is. A failure changes nothing: the prompt that needs an agent reports it. */
export async function refreshRoster({ daemon, state }: App): Promise<void> {
  const { agents, session } = state;
  const rows = await daemon.call('agents.list', { workdir: session.workdir }).catch(() => undefined);
  if (!rows) return;
  const team = rows.filter((row) => row.kind === 'team').find(({ active }) => active);
  agents.roster = { definitions: rows.filter(({ kind }) => kind === 'definition'), team };
  // A replay cannot tell which agents have left the queue.
  for (const row of rows) {
    const agent = row.kind === 'subagent' && row.status === 'running' && agents.runs.get(row.sessionId);
    if (agent && agent.status === 'queued') agent.status = 'running';
  }
}

export const rosterHandlers: Handlers<App> = {
  // A command may have changed the team.
  'turn.done': (app, { turnId }) => {
    if (app.state.session.turns.some((turn) => turn.turnId === turnId && turn.command)) app.attempt(refreshRoster(app));
  },
};

const keyOf = (name: string): string => name.normalize().toLowerCase();

function objection(typed: string, { definitions, team }: Roster): string | undefined {
  // A plugin's agent also answers to `plugin:name`.
  const find = (spelling: string): unknown =>
    definitions.find(({ name }) => keyOf(name) === keyOf(spelling)) ??
    definitions.find(({ name, source }) => keyOf(`${source}:${name}`) === keyOf(`plugin:${spelling}`));
  const definition = find(typed);
  if (!definition) return 'no such agent';
  return team && !team.members.map(find).includes(definition) ? `not in team ${oneLine(team.name)}` : undefined;
}

/** Where the draft will go, when that is not the main session. */
export const delegationHint = memo((draft: string, roster: Roster | undefined, width: number): string[] => {
  const { name, mayBeVariable } = addressedAgent(draft.trim()) ?? {};
  if (!name) return [];
  // The daemon sends such a line to the main session.
  if (mayBeVariable && !roster?.definitions.some((agent) => keyOf(agent.name) === keyOf(name))) return [];
  const label = `[delegate to ${oneLine(name)}]`;
  const problem = roster && objection(name, roster);
  return [truncate(problem ? style.warning(`${label} (${problem})`) : style.accent(label), width)];
});

export function agentNames(app: App): CompletionSource {
  return {
    pattern: /^(\$[\p{L}\p{N}\p{M}_:.-]*)$/u,
    async suggest(word) {
      await refreshRoster(app);
      const { roster } = app.state.agents;
      return (roster?.definitions ?? [])
        .filter(({ name }) => roster && keyOf(name).startsWith(keyOf(word.slice(1))) && !objection(name, roster))
        .map(({ name, description }) => ({
          label: oneLine(`$${name}`),
          detail: oneLine(description),
          value: { text: `$${name}` },
        }));
    },
  };
}
