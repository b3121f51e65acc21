import type { AgentListing } from '../../../protocol/agents.ts';
import type { Place } from '../../commands/command.ts';
import { code, list } from '../../commands/markdown.ts';
import { Library } from '../../extensions/library.ts';
import type { Session } from '../../session/session.ts';
import { clip } from '../../tools/bounds.ts';
import { treeOf } from './agent-run.ts';
import { activeTeam, allAgents, roster } from './roster.ts';
import { listTeams } from './rosters.ts';

const SUMMARY_CHARS = 200;

export function listAgents(place: Place): AgentListing[] {
  const definitions = allAgents(Library.of(place)).map(
    ({ name, definition: { description, root, path } }): AgentListing => ({
      name,
      kind: 'definition',
      description,
      source: root.source,
      path,
    }),
  );
  const live = place.core.sessions.all
    .flatMap((session) => [...treeOf(session).runs.values()])
    .map(
      ({ relay: { identity, status }, role: { definition }, parent, task }): AgentListing => ({
        ...identity,
        kind: 'subagent',
        description: definition.description,
        source: definition.root.source,
        path: definition.path,
        status,
        task: parent.log.secrets.mask(task),
        parentSessionId: parent.id,
      }),
    );
  return [...definitions, ...live, ...listTeams(place)];
}

/** For `/agent list`. */
export function describeAgents(session: Session): string {
  const library = Library.of(session);
  const settings = session.settings();
  const usable = new Set(roster(library, settings).map(({ name }) => name));
  for (const problem of library.problems) session.warnOnce(problem);
  return list(
    allAgents(library).map(({ name, definition: { root, description } }) => {
      const offTeam = usable.has(name) ? '' : `, not on the team ${activeTeam(settings)?.name}`;
      return `${code(name)} (${root.source}${offTeam}): ${clip(description, SUMMARY_CHARS)}`;
    }),
  );
}
