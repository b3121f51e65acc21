// Teams: named lists of agents, kept in the settings. The active one limits who can be given work.
import type { TeamListing } from '../../../protocol/agents.ts';
import { SnowpeaError } from '../../../protocol/errors.ts';
import type { CommandContext, Place } from '../../commands/command.ts';
import { code, list } from '../../commands/markdown.ts';
import { Library } from '../../extensions/library.ts';
import { checkedName } from '../../extensions/names.ts';
import { activeTeam, allAgents, unknownAgent } from './roster.ts';

const NO_TEAM = 'none';
const USAGE = `Usage: /team list | create <name> <agent…> | use <name|${NO_TEAM}> | delete <name>`;

export function listTeams({ core: { settings }, workdir }: Place): TeamListing[] {
  const effective = settings.effective(workdir);
  const own = settings.project(workdir).agents.teams;
  return Object.entries(effective.agents.teams).map(([name, members]) => ({
    name,
    kind: 'team',
    description: members.join(', '),
    source: Object.hasOwn(own, name) ? 'project' : 'global',
    path: null,
    members,
    active: name === activeTeam(effective)?.name,
  }));
}

const teamNamed = (place: Place, name: string): TeamListing | undefined => {
  const teams = listTeams(place);
  return (
    teams.find((team) => team.name === name) ?? teams.find((team) => team.name.toLowerCase() === name.toLowerCase())
  );
};

function requireTeam(place: Place, name: string): TeamListing {
  const team = teamNamed(place, name);
  if (team) return team;
  const names = listTeams(place).map((other) => other.name);
  const next = names.length > 0 ? `The teams are: ${names.join(', ')}.` : 'Create one first.';
  throw new SnowpeaError('not_found', `There is no team ${name}. ${next}`);
}

/** Creates a project team and activates it. Each of these functions returns a line for the user. */
export async function createTeam(place: Place, name: string, agents: string[]): Promise<string> {
  if (checkedName(name, 'team').toLowerCase() === NO_TEAM) {
    throw new SnowpeaError('invalid_params', `"${NO_TEAM}" stands for no team. Choose another name.`);
  }
  const taken = (next: string): SnowpeaError =>
    new SnowpeaError('invalid_params', `This project already has a team ${name}. ${next}, or choose another name.`);
  if (teamNamed(place, name)?.source === 'project') throw taken('Delete it first');
  const library = Library.of(place);
  const known = allAgents(library);
  const typed = agents.flatMap((word) => word.split(',')).filter(Boolean);
  if (typed.length === 0) throw new SnowpeaError('invalid_params', 'Name the agents of the team after its name.');
  const members = typed.map((agent) => {
    const found = library.findAgent(agent);
    const entry = known.find(({ definition }) => definition === found);
    if (!entry) throw unknownAgent(agent, known);
    return entry.name;
  });
  const distinct = [...new Set(members)];
  await place.core.settings.updateProject(place.workdir, (stored) => {
    if (Object.hasOwn(stored.agents?.teams ?? {}, name)) throw taken('Run `snowpea trust` to use it');
    stored.agents = { ...stored.agents, teams: { ...stored.agents?.teams, [name]: distinct }, activeTeam: name };
  });
  return `Created the team ${name} (${distinct.join(', ')}). It is now active.`;
}

export async function useTeam(place: Place, name: string): Promise<string> {
  const team = name.toLowerCase() === NO_TEAM ? undefined : requireTeam(place, name);
  await place.core.settings.updateProject(place.workdir, (stored) => {
    stored.agents = { ...stored.agents, activeTeam: team?.name ?? null };
  });
  return team ? `The team ${team.name} is active: ${team.description}.` : 'No team is active: every agent can be used.';
}

export async function deleteTeam(place: Place, typedName: string): Promise<string> {
  const { name, source } = requireTeam(place, typedName);
  const { settings } = place.core;
  if (source !== 'project') {
    throw new SnowpeaError(
      'invalid_params',
      `${name} is a global team. Only a project's are deleted here; edit ${settings.global.path}.`,
    );
  }
  await settings.updateProject(place.workdir, ({ agents }) => {
    delete agents?.teams?.[name];
    if (agents?.activeTeam === name) delete agents.activeTeam;
  });
  return `Deleted the team ${name}.`;
}

/** `/team list|create|use|delete`. */
export async function rosterCommand(args: string, { session }: CommandContext): Promise<string> {
  const [typed = 'list', name, ...agents] = args.match(/[^\s"']+/g) ?? [];
  const action = typed.toLowerCase();
  if (action === 'create' && name) return createTeam(session, name, agents);
  if (action === 'use' && name && agents.length === 0) return useTeam(session, name);
  if (action === 'delete' && name && agents.length === 0) return deleteTeam(session, name);
  if (action !== 'list' || name) throw new SnowpeaError('invalid_params', USAGE);
  const lines = listTeams(session).map(
    (team) => `${code(team.name)} (${team.source}${team.active ? ', active' : ''}): ${team.description}`,
  );
  return list(lines) || `There is no team yet. ${code('/team create <name> <agent…>')} makes one.`;
}
