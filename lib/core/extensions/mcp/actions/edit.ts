import { join } from 'node:path';
import type { McpRequest } from '../../../../protocol/mcp.ts';
import type { Place } from '../../../commands/command.ts';
import { refuseLinkOut } from '../../../settings/settings-store.ts';
import { type Declaration, declarationsFor } from '../declarations.ts';
import { entriesOf, SERVER_FILE, serverDocument } from '../server-file.ts';
import { type Action, type ActionContext, declarationNamed, isNamed, refusal, TRUST_STEP } from './action.ts';

/** Changes the entries of the project's or the home's file, and leaves the rest of it as it is. */
export async function editEntries(
  place: Place,
  scope: 'project' | 'global',
  change: (entries: Record<string, unknown>) => void,
): Promise<string> {
  const file = join(scope === 'project' ? place.workdir : place.core.home, SERVER_FILE);
  if (scope === 'project') refuseLinkOut(place.workdir, file);
  await serverDocument(file).update((stored) => {
    if (entriesOf(stored) !== stored) stored.mcpServers ??= {};
    change(entriesOf(stored));
  });
  return file;
}

/** The highest-ranking entry of that name, even a broken or an untrusted one. */
function editable(
  request: McpRequest,
  context: ActionContext,
): Pick<Declaration, 'name' | 'file'> & { scope: 'project' | 'global' } {
  const { servers, displaced, broken } = declarationsFor(context.place);
  const named = [...servers, ...displaced, ...broken].filter(isNamed(request));
  for (const scope of ['project', 'global'] as const) {
    const found = named.find((candidate) => candidate.scope === scope);
    if (found) return { ...found, scope };
  }
  const { name, scope, file } = declarationNamed(request, context);
  const step = scope === 'settings' ? `Edit mcp.servers in ${file}.` : 'It goes when the plugin is removed.';
  throw refusal(`MCP server ${name} comes from ${scope.replace(':', ' ')}, and cannot be changed here. ${step}`);
}

export const remove: Action = async (request, context) => {
  const { name, scope, file } = editable(request, context);
  await editEntries(context.place, scope, (entries) => void delete entries[name]);
  await context.place.core.mcp.prune();
  // So that the same entry cannot come back unasked.
  if (scope === 'project') await context.place.core.settings.accept(context.place.workdir, []);
  return { json: { name, scope, removed: true }, lines: [`Removed MCP server ${name} from ${file}`] };
};

export const switchTo =
  (disabled: boolean): Action =>
  async (request, context) => {
    const { place } = context;
    const { name, scope } = editable(request, context);
    await editEntries(place, scope, (entries) => {
      const entry = Object(entries[name]);
      if (disabled) entry.disabled = true;
      else delete entry.disabled;
    });
    await place.core.mcp.prune();
    const now = declarationsFor(place).servers.find((server) => server.name === name && server.scope === scope);
    const lines = [`${disabled ? 'Disabled' : 'Enabled'} MCP server ${name}.`];
    if (!disabled && now?.standing === 'untrusted')
      lines.push(`It is not trusted, so it stays inactive. ${TRUST_STEP}`);
    return { json: { name, scope, disabled }, lines };
  };
