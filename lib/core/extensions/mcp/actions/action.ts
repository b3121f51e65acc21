import { SnowpeaError } from '../../../../protocol/errors.ts';
import type { McpReport, McpRequest } from '../../../../protocol/mcp.ts';
import type { Place } from '../../../commands/command.ts';
import { type Declaration, declarationsFor } from '../declarations.ts';
import type { Server } from '../server.ts';

export interface ActionContext {
  place: Place;
  /** How the user called it, for the next steps that an answer names. */
  invoked: '/mcp' | 'snowpea mcp';
  signal: AbortSignal;
  /** Shows Markdown before the answer is ready. */
  say?(text: string): void;
}

export type Action = (request: McpRequest, context: ActionContext) => McpReport | Promise<McpReport>;

export const refusal = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);

export const TRUST_STEP = 'Read its entry in .mcp.json and any script that it runs, then run `snowpea trust`.';

export const isNamed =
  ({ operands: [wanted], global }: McpRequest) =>
  ({ name, scope }: Pick<Declaration, 'name' | 'scope'>): boolean =>
    name === wanted && !(global && scope === 'project');

/** The declaration that a name stands for: the one in effect, else the one that waits for trust. */
export function declarationNamed(request: McpRequest, { place, invoked }: ActionContext): Declaration {
  const { servers, displaced, broken } = declarationsFor(place);
  const named = [...servers, ...displaced].filter(isNamed(request));
  const found = named.find(({ standing }) => standing !== 'untrusted') ?? named[0];
  if (found) return found;
  const flawed = broken.find(isNamed(request));
  if (flawed) throw new SnowpeaError('invalid_config', `${flawed.file}: MCP server ${flawed.name}: ${flawed.problem}.`);
  throw new SnowpeaError('not_found', `There is no MCP server ${request.operands[0]}. \`${invoked} list\` shows them.`);
}

/** Refuses a server that may not be started or contacted. */
export function usableServer(request: McpRequest, context: ActionContext): Server {
  const declaration = declarationNamed(request, context);
  const { name, standing, entry } = declaration;
  if (standing === 'active') return context.place.core.mcp.serverFor(declaration, context.place);
  if (standing === 'untrusted')
    throw refusal(`MCP server ${name} comes with this project and is not trusted as it is now. ${TRUST_STEP}`);
  const step = entry.disabled
    ? `\`${context.invoked} enable ${name}\` turns it on.`
    : 'mcp.enabled is false in your settings.';
  throw refusal(`MCP server ${name} is disabled. ${step}`);
}
