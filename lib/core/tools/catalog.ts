import type { ToolListing } from '../../protocol/catalog.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Place } from '../commands/command.ts';
import { listMcpTools } from '../extensions/mcp/discover.ts';
import type { Settings } from '../settings/schema.ts';
import { builtinTools } from './registry.ts';
import type { Tool } from './tool.ts';

export function activeTools({ tools: { enabled_categories: enabled } }: Settings): Tool[] {
  return builtinTools.filter(({ category }) => enabled.length === 0 || enabled.includes(category));
}

export async function listAllTools(place: Place): Promise<ToolListing[]> {
  return [...listTools(place.core.settings.effective(place.workdir), place.env), ...(await listMcpTools(place))];
}

function listTools(settings: Settings, env: Environment): ToolListing[] {
  const active = activeTools(settings);
  return builtinTools.map((tool) => ({
    name: tool.name,
    category: tool.category,
    permissionTag: tool.permission,
    state: active.includes(tool) ? 'active' : 'inactive',
    source: 'builtin',
    description: tool.description,
    provider: tool.provider?.(settings, env) ?? null,
  }));
}
