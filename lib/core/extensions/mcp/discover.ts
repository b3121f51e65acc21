import { setTimeout as delay } from 'node:timers/promises';
import type { ToolListing } from '../../../protocol/catalog.ts';
import type { Place } from '../../commands/command.ts';
import { declarationsFor } from './declarations.ts';
import type { Server } from './server.ts';
import { toolsOf } from './tools.ts';

/** How long after its first start a server may keep a prompt waiting. */
const PATIENCE_MS = 3000;
const RETRY_AFTER_MS = 60_000;

export interface Discovery {
  servers: Server[];
  /** Never seen before, and still starting. */
  late: Server[];
  /** For the user: what is missing, and why. */
  problems: string[];
}

/** The servers of a place. Those never seen before are started, to learn what they offer. */
export async function discover(place: Place): Promise<Discovery> {
  const declarations = declarationsFor(place);
  const servers = place.core.mcp.active(place, declarations);
  const waits = servers
    .filter(({ offer, failure, startedAt }) => !offer && (!failure || Date.now() - startedAt > RETRY_AFTER_MS))
    .map((server) => {
      const started = server.start().catch(() => {});
      const patience = server.failure ? 0 : server.startedAt + PATIENCE_MS - Date.now();
      return patience > 0 ? Promise.race([started, delay(patience)]) : undefined;
    });
  await Promise.all(waits);
  const late = servers.filter(({ offer, failure }) => !offer && !failure);
  const problems = [
    ...declarations.problems,
    ...late.map(({ launch }) => `MCP server ${launch.name} is still starting.`),
    ...servers.flatMap((server) => (server.offer ? omissions(server) : (server.failure ?? []))),
  ];
  return { servers, late, problems };
}

export function omissions(server: Server): string[] {
  return (server.offer?.omitted ?? [])
    .filter(({ name }) => server.includes(name))
    .map(({ name, reason }) => `The tool ${name} of MCP server ${server.launch.name} is left out: ${reason}.`);
}

export async function listMcpTools(place: Place): Promise<ToolListing[]> {
  const settings = place.core.settings.global.read();
  return (await discover(place)).servers.flatMap((server) =>
    toolsOf(server, settings).map(({ name, category, permission, description }): ToolListing => {
      const source = `mcp:${server.launch.name}`;
      return { name, category, permissionTag: permission, state: 'active', source, description, provider: null };
    }),
  );
}
