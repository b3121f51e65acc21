import * as z from 'zod/mini';
import type { Settings } from '../../settings/schema.ts';
import type { Tool } from '../../tools/tool.ts';
import { claudeToolName, qualifiedName } from './names.ts';
import type { Server } from './server.ts';

export const MCP_CATEGORY = 'mcp';
const anyArguments = z.record(z.string(), z.unknown());

export function toolsOf(server: Server, { mcp: { permissions } }: Settings): Tool[] {
  const chosen = (key: string): Tool['permission'] | undefined =>
    Object.hasOwn(permissions, key) ? permissions[key] : undefined;
  const offered = server.offer?.tools.filter(({ name }) => server.includes(name)) ?? [];
  return offered.map(({ name: ownName, description, inputSchema, readOnly }): Tool<Record<string, unknown>> => {
    const name = qualifiedName(server.launch.name, ownName);
    const toolDefinition = { name: ownName, inputSchema: { ...inputSchema, type: 'object' as const } };
    return {
      name,
      alias: claudeToolName(server.launch.name, ownName, server.launch.plugin),
      category: MCP_CATEGORY,
      permission: chosen(name) ?? chosen(server.launch.name) ?? (readOnly ? 'read' : 'exec'),
      description,
      parameters: anyArguments,
      foreignSchema: inputSchema,
      effects: () => [],
      async run(args, context) {
        // Asking for progress lets a long call keep itself alive.
        const onprogress = ({ message = '' }): void => context.showProgress(server.secrets.mask(message));
        const result = await server.request(
          (client, options) =>
            client.callTool({ name: ownName, arguments: args }, { ...options, toolDefinition, onprogress }),
          context.signal,
        );
        const { outcomeOf } = await import('./result.ts');
        return outcomeOf(result, server, context);
      },
    };
  });
}
