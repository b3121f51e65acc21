import type { ToolListing } from '../../protocol/catalog.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Place } from '../commands/command.ts';
import { listMcpTools } from '../extensions/mcp/discover.ts';
import type { Settings } from '../settings/schema.ts';
import { builtinTools } from './registry.ts';
import type { Tool } from './tool.ts';

export function isCategoryOn({ tools }: Settings, category: string): boolean {
  const { enabled_categories: only, disabled_categories: off } = tools;
  return (only.length === 0 || only.includes(category)) && !off.includes(category);
}

export function activeTools(settings: Settings, env: Environment): Tool[] {
  return builtinTools
    .filter(({ category }) => isCategoryOn(settings, category))
    .flatMap((tool) => {
      if (!tool.permissionWith) return tool;
      const permission = tool.permissionWith(settings, env);
      return permission ? { ...tool, permission } : [];
    });
}

export async function listAllTools(place: Place): Promise<ToolListing[]> {
  return [...listTools(place.core.settings.effective(place.workdir), place.env), ...(await listMcpTools(place))];
}

function listTools(settings: Settings, env: Environment): ToolListing[] {
  const active = new Map(activeTools(settings, env).map(({ name, permission }) => [name, permission]));
  return builtinTools.map((tool) => ({
    name: tool.name,
    category: tool.category,
    permissionTag: active.get(tool.name) ?? tool.permission,
    state: active.has(tool.name) ? 'active' : 'inactive',
    source: 'builtin',
    description: tool.description,
    provider: tool.provider?.(settings, env) ?? null,
  }));
}
