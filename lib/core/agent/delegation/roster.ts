// Which agents can be given work: every definition, or the members of the active team.
import { SnowpeaError } from '../../../protocol/errors.ts';
import type { Definition } from '../../extensions/definition.ts';
import type { Library } from '../../extensions/library.ts';
import { describeOffer } from '../../extensions/skills/listing.ts';
import type { Settings } from '../../settings/schema.ts';

export const DEFAULT_AGENT = 'executor';
const MAX_NAMES_SHOWN = 30;

type Entry = { name: string; definition: Definition };

export function activeTeam({
  agents: { teams, default_team: name },
}: Settings): { name: string; members: string[] } | undefined {
  return name ? { name, members: (Object.hasOwn(teams, name) && teams[name]) || [] } : undefined;
}

export const allAgents = (library: Library): Entry[] =>
  library.list().filter(({ definition }) => definition.kind === 'agent');

/** In the team's order. A member whose definition is gone or broken is left out. */
export function roster(library: Library, settings: Settings): Entry[] {
  const all = allAgents(library);
  const members = activeTeam(settings)?.members.map((member) => {
    try {
      return library.findAgent(member);
    } catch {
      return undefined;
    }
  });
  return members?.flatMap((member) => all.filter(({ definition }) => definition === member)) ?? all;
}

export function describeRoster(library: Library, settings: Settings): string {
  const offer = new Map(roster(library, settings).map(({ name, definition }) => [name, definition.description]));
  return `<agents>\n${describeOffer(offer)}\n</agents>`;
}

export function namesOf(entries: Entry[]): string {
  const more = entries.length > MAX_NAMES_SHOWN ? ' and more (/agent list)' : '';
  return `${entries
    .slice(0, MAX_NAMES_SHOWN)
    .map(({ name }) => name)
    .join(', ')}${more}`;
}

export function unknownAgent(name: string, choices: Entry[]): SnowpeaError {
  return new SnowpeaError('not_found', `There is no agent ${name}. Use one of: ${namesOf(choices)}.`);
}
