import * as z from 'zod/mini';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { unlessAborted } from '../../abort.ts';
import { clip, contentBudget, linesThatFit } from '../../tools/bounds.ts';
import { toolSpec } from '../../tools/schema.ts';
import { defineTool, type Tool } from '../../tools/tool.ts';
import type { Server } from './server.ts';
import { MCP_CATEGORY } from './tools.ts';

const SHOWN_IN_FULL = 5;
const SHOWN_BY_NAME = 40;
const MAX_SERVER_LIST_CHARS = 600;

const searchParameters = z.object({ query: z.string() });
const callParameters = z.object({ tool: z.string(), arguments: z.optional(z.record(z.string(), z.unknown())) });

/** Two small tools that stand for all the tools of `servers`, including those of a server that is still starting. */
export function searchTools(servers: Server[], toolsOf: (server: Server) => Tool[]): Tool[] {
  const known = new Map(servers.filter(({ offer }) => offer).map((server) => [server, toolsOf(server)]));

  async function allTools(signal: AbortSignal, awaited = servers): Promise<Tool[]> {
    const starting = awaited.filter((server) => !known.has(server) && server.state === 'starting');
    await unlessAborted(Promise.allSettled(starting.map((server) => server.start())), signal);
    for (const server of servers) if (server.offer && !known.has(server)) known.set(server, toolsOf(server));
    return [...known.values()].flat();
  }

  const names = clip(servers.map(({ launch }) => launch.name).join(', '), MAX_SERVER_LIST_CHARS);
  const search = defineTool({
    name: 'mcp_search',
    category: MCP_CATEGORY,
    permission: 'read',
    description: `Find tools of the user's MCP servers (${names}) by keywords or exact name. Returns their schemas, for mcp_call.`,
    parameters: searchParameters,
    effects: () => [],
    async run({ query }, { signal, maxOutputChars }) {
      const found = describe(rank(await allTools(signal), query), maxOutputChars);
      return [found, ...servers.flatMap(({ offer, failure }) => (!offer && failure) || [])].join('\n');
    },
  });
  const call = defineTool({
    name: 'mcp_call',
    category: MCP_CATEGORY,
    permission: 'exec',
    description: 'Call a tool that mcp_search found.',
    parameters: callParameters,
    effects: () => [],
    async forward({ tool: wanted, arguments: args = {} }, signal) {
      const isWanted = ({ name }: Tool): boolean => name === wanted;
      // One server that never answers must not hold up the calls to another.
      const owners = servers.filter(({ launch }) => wanted.startsWith(`mcp__${launch.name}__`));
      const tool =
        [...known.values()].flat().find(isWanted) ??
        (await allTools(signal, owners.length > 0 ? owners : servers)).find(isWanted);
      return tool && { tool, args };
    },
    async run({ tool }) {
      throw new SnowpeaError('not_found', `There is no MCP tool ${tool}. Find its name with mcp_search.`);
    },
  });
  return [search, call];
}

/** A word counts for more in a name than in a description, and for more the fewer tools have it. */
function rank(tools: Tool[], query: string): Tool[] {
  const exact = tools.filter(({ name }) => name === query.trim());
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))].slice(0, 32);
  if (exact.length > 0 || words.length === 0) return exact.length > 0 ? exact : tools;
  const rows = tools.map((tool) => ({
    tool,
    name: tool.name.toLowerCase(),
    description: tool.description.toLowerCase(),
    score: 0,
  }));
  for (const word of words) {
    const stem = word.replace(/(?<=...)s$/, '');
    const matches = rows.filter(({ name, description }) => name.includes(stem) || description.includes(stem));
    const rarity = Math.log(1 + rows.length / matches.length);
    for (const row of matches) row.score += rarity * (row.name.includes(stem) ? 3 : 1);
  }
  return rows
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

function describe(tools: Tool[], maxOutputChars: number): string {
  const specs = tools.slice(0, SHOWN_IN_FULL).map((tool) => JSON.stringify(toolSpec(tool)));
  if (specs[0] === undefined) return 'No tool matches. Try other words, or the name of a server.';
  const fitting = linesThatFit(specs, maxOutputChars / 2);
  const shown = fitting.length > 0 ? fitting : [clip(specs[0], contentBudget(maxOutputChars))];
  const others = tools.slice(shown.length);
  const named = others.slice(0, SHOWN_BY_NAME).map(({ name }) => name);
  const more = others.length > 0 ? [`${others.length} more match, such as: ${named.join(', ')}`] : [];
  return clip([...shown, ...more].join('\n'), maxOutputChars - 1);
}
