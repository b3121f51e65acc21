import { describeFailure } from '../../../protocol/errors.ts';
import type { PluginContents } from '../../../protocol/skills.ts';
import type { DefinitionKind } from '../definition.ts';
import { describeHook, pluginHooks } from '../hooks/hook-files.ts';
import { Library } from '../library.ts';
import { pluginEntries } from '../mcp/declarations.ts';
import { parseEntry, targetOf } from '../mcp/entry.ts';
import { SERVER_FILE } from '../mcp/server-file.ts';
import type { Plugin } from '../plugins.ts';
import { pluginRoot } from '../roots.ts';

/** What a plugin brings, read as a session would read it. */
export function contentsOf(plugin: Plugin): PluginContents {
  const warnings: string[] = [];
  const library = new Library([pluginRoot(plugin)], warnings);
  const names = (kind: DefinitionKind): string[] =>
    library.list().flatMap(({ name, definition }) => (definition.kind === kind ? [name] : []));
  return {
    skills: names('skill'),
    commands: names('command'),
    agents: names('agent'),
    hooks: pluginHooks(plugin, (problem) => warnings.push(problem)).map(describeHook),
    servers: serversOf(plugin, warnings),
    warnings,
  };
}

function serversOf(plugin: Plugin, warnings: string[]): string[] {
  const servers = new Set<string>();
  for (const source of [SERVER_FILE, plugin.manifest.mcpServers ?? []].flat()) {
    try {
      for (const [name, written] of Object.entries(pluginEntries(plugin, source))) {
        const entry = parseEntry(written);
        if (typeof entry === 'string')
          warnings.push(`The MCP server ${name} of ${plugin.name} was not loaded: ${entry}.`);
        else servers.add(`${name}: ${targetOf(entry)}`);
      }
    } catch (error) {
      warnings.push(describeFailure(error).message);
    }
  }
  return [...servers];
}
