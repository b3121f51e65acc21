import { unlessAborted } from '../../abort.ts';
import type { Session } from '../../session/session.ts';
import type { Tool } from '../../tools/tool.ts';
import { discover } from './discover.ts';
import type { Server } from './server.ts';
import { toolsOf } from './tools.ts';

/** About 6,000 tokens. */
const MAX_DECLARED_CHARS = 24_000;
/** OpenAI takes 128 tools in all. */
const MAX_DECLARED_TOOLS = 80;

const reported = new WeakMap<Session, Set<string>>();

/** The MCP tools of one turn, which stay as they are until it ends. Each problem is told once a session. */
export async function mcpToolsFor(session: Session, signal: AbortSignal): Promise<Tool[]> {
  const { servers, late, problems } = await unlessAborted(discover(session), signal);
  const told = reported.get(session) ?? new Set();
  reported.set(session, told);
  for (const message of problems.filter((problem) => !told.has(problem))) {
    told.add(message);
    session.log.broadcast('notice', { message });
  }

  const settings = session.settings();
  const allowed = (server: Server): Tool[] => toolsOf(server, settings);
  const tools = servers.flatMap(allowed);
  if (late.length === 0 && fitsRequest(tools)) return tools;
  const { searchTools } = await import('./tool-search.ts');
  return searchTools(servers, allowed);
}

function fitsRequest(tools: Tool[]): boolean {
  if (tools.length > MAX_DECLARED_TOOLS) return false;
  const declared = tools.map(({ name, description, foreignSchema }) => [name, description, foreignSchema]);
  return JSON.stringify(declared).length <= MAX_DECLARED_CHARS;
}
