import type { Place } from '../../core/commands/command.ts';
import { recentEvents } from '../../core/session/event-log.ts';
import { realWorkdir } from '../../core/session/workdir.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Call, Handlers } from '../dispatch.ts';

const loadRosters = () => import('../../core/agent/delegation/rosters.ts');
const placeOf = (workdir: string, { daemon: { core }, client: { env } }: Call): Place => ({
  core,
  workdir: realWorkdir(workdir),
  env,
});

export const agentHandlers = {
  'agents.list': async ({ workdir }, call) =>
    (await import('../../core/agent/delegation/listing.ts')).listAgents(placeOf(workdir, call)),

  // In order, so that an `agent.unwatch` cannot overtake it.
  'agent.watch': ({ sessionId }, { daemon: { core }, client }) =>
    client.inOrder(async () => {
      const { treeOf } = await import('../../core/agent/delegation/agent-run.ts');
      for (const { session: root } of client.attachments.values()) {
        const agent = treeOf(root).runs.get(sessionId)?.session;
        if (agent) {
          const { events, truncated } = agent.log.recent();
          const restated = agent.turns.restate(events);
          client.watch(agent);
          return { events: restated, truncated };
        }
        if (core.archive.has(root.id, sessionId)) return recentEvents(core.archive.logOf(root.id, sessionId));
      }
      throw new SnowpeaError('not_found', `No session that is open here has an agent ${sessionId}.`);
    }),

  'agent.unwatch': ({ sessionId }, { client }) =>
    client.inOrder(() => {
      client.unwatch(sessionId);
      return null;
    }),

  'teams.create': async ({ workdir, name, members }, call) => ({
    message: await (await loadRosters()).createTeam(placeOf(workdir, call), name, members),
  }),
  'teams.use': async ({ workdir, name }, call) => ({
    message: await (await loadRosters()).useTeam(placeOf(workdir, call), name),
  }),
  'teams.delete': async ({ workdir, name }, call) => ({
    message: await (await loadRosters()).deleteTeam(placeOf(workdir, call), name),
  }),
} satisfies Partial<Handlers>;
