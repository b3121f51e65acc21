import type { McpReport } from '../../../../protocol/mcp.ts';
import { plural } from '../../../../protocol/plural.ts';
import { unlessAborted } from '../../../abort.ts';
import type { Place } from '../../../commands/command.ts';
import { clip } from '../../../tools/bounds.ts';
import { type Declaration, declarationsFor } from '../declarations.ts';
import { omissions } from '../discover.ts';
import { targetOf } from '../entry.ts';
import type { Server } from '../server.ts';
import { toolsOf } from '../tools.ts';
import { type Action, declarationNamed, TRUST_STEP, usableServer } from './action.ts';

interface Summary {
  name: string;
  scope: string;
  transport: string | null;
  state: string;
  /** Null until the server has run once. */
  toolCount: number | null;
  error: string | null;
}

const serverOf = (declaration: Declaration, place: Place): Server | undefined =>
  declaration.standing === 'active' ? place.core.mcp.serverFor(declaration, place) : undefined;

function summarise(declaration: Declaration, place: Place): Summary {
  const { name, scope, entry, standing } = declaration;
  const server = serverOf(declaration, place);
  const toolCount = server?.offer?.tools.filter((tool) => server.includes(tool.name)).length ?? null;
  return {
    name,
    scope,
    transport: entry.type,
    state: server?.state ?? standing,
    toolCount,
    error: server?.failure ?? null,
  };
}

export const list: Action = (_request, { place, invoked }) => {
  const { servers, broken, problems } = declarationsFor(place);
  const summaries = servers.map((declaration) => summarise(declaration, place));
  const lines = [...problems, ...summaries.flatMap(({ error }) => error ?? [])];
  if (servers.some(({ standing }) => standing === 'untrusted'))
    lines.push(`An untrusted server is not started. ${TRUST_STEP}`);
  for (const { name, scope, problem } of broken) {
    summaries.push({ name, scope, transport: null, state: 'error', toolCount: null, error: problem });
  }
  if (summaries.length === 0) return { json: [], lines: [...lines, `No MCP servers. \`${invoked} add\` adds one.`] };
  const rows = summaries.map(({ name, scope, transport, state, toolCount }) => [
    name,
    scope,
    transport ?? '?',
    state,
    `${toolCount ?? '?'}`,
  ]);
  return { json: summaries, lines, table: [['NAME', 'SCOPE', 'TRANSPORT', 'STATE', 'TOOLS'], ...rows] };
};

function toolReport(server: Server | undefined, place: Place): { tools: object[]; table: McpReport['table'] } {
  const tools = (server ? toolsOf(server, place.core.settings.global.read()) : []).map(
    ({ name, permission, description }) => ({ name, permissionTag: permission, description }),
  );
  const rows = tools.map(({ name, permissionTag, description }) => [name, permissionTag, clip(description.trim(), 60)]);
  return { tools, table: rows.length > 0 ? [['TOOL', 'PERMISSION', 'DESCRIPTION'], ...rows] : undefined };
}

export const get: Action = (request, context) => {
  const { place, invoked } = context;
  const declaration = declarationNamed(request, context);
  const { name, entry, file, standing } = declaration;
  const summary = summarise(declaration, place);
  const server = serverOf(declaration, place);
  const { tools, table } = toolReport(server, place);
  const details = {
    file,
    target: targetOf(entry),
    cwd: entry.cwd ?? null,
    env: Object.keys(entry.env),
    headers: Object.keys(entry.headers),
  };
  const lines = [
    `${name}: ${summary.scope}, ${entry.type}, ${summary.state}`,
    ...Object.entries(details).flatMap(([label, value]) =>
      value?.length ? `${label}: ${[value].flat().join(', ')}` : [],
    ),
    ...(server ? [...omissions(server), server.failure] : []),
    standing === 'untrusted' && TRUST_STEP,
    server && !server.offer && `Its tools are not known yet. \`${invoked} test ${name}\` lists them.`,
  ];
  return {
    json: { ...summary, ...details, oauth: entry.oauth ?? null, tools },
    lines: lines.filter((line) => typeof line === 'string'),
    table,
  };
};

async function restart(server: Server, signal: AbortSignal): Promise<void> {
  await server.stop();
  await unlessAborted(server.start(), signal);
}

export const test: Action = async (request, context) => {
  const server = usableServer(request, context);
  await context.place.core.mcp.prune();
  await restart(server, context.signal);
  const { name } = server.launch;
  const { tools, table } = toolReport(server, context.place);
  const lines = [`MCP server ${name} works, and offers ${plural(tools.length, 'tool')}.`, ...omissions(server)];
  return { json: { name, state: server.state, tools }, lines, table };
};

export const reload: Action = async (request, context) => {
  const { place, signal } = context;
  if (request.operands.length > 0) return test(request, context);
  await place.core.mcp.prune();
  await Promise.allSettled(place.core.mcp.active(place).map((server) => restart(server, signal)));
  return list(request, context);
};
