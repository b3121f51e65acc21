import { join } from 'node:path';
import { describeFailure } from '../../../protocol/errors.ts';
import type { Place } from '../../commands/command.ts';
import { installedPlugins, type Plugin, pluginPath } from '../plugins.ts';
import { serverClaim } from './claims.ts';
import { type Entry, parseEntry } from './entry.ts';
import { pluginServerName } from './names.ts';
import { entriesOf, SERVER_FILE, type ServerFile, serverDocument } from './server-file.ts';

interface Origin {
  scope: 'project' | 'global' | 'settings' | `plugin:${string}`;
  file: string;
  plugin?: Plugin;
}

/** A server as some file names it. Only an `active` one may be started or contacted. */
export interface Declaration extends Origin {
  name: string;
  entry: Entry;
  standing: 'active' | 'disabled' | 'untrusted';
}

export interface Declarations {
  /** The highest rank first. A name occurs twice only where an untrusted entry failed to displace another. */
  servers: Declaration[];
  /** Outranked by another of the same name. */
  displaced: Declaration[];
  /** Entries that cannot be used as they are written. */
  broken: (Origin & { name: string; problem: string })[];
  /** One line for each broken entry or file. */
  problems: string[];
}

/** Every server that applies to a project, as the files are now. Starts nothing. */
export function declarationsFor({ core: { home, settings }, workdir }: Place): Declarations {
  const { enabled, servers: fromSettings } = settings.global.read().mcp;
  const found: Declarations = { servers: [], displaced: [], broken: [], problems: [] };
  const taken = new Set<string>();

  function standingOf(name: string, entry: Entry, { scope }: Origin): Declaration['standing'] {
    if (scope === 'project' && settings.trusted(workdir, [serverClaim(name, entry, workdir)]).length === 0)
      return 'untrusted';
    return enabled && !entry.disabled ? 'active' : 'disabled';
  }

  /** Two plugins may each bring a server of one name, and both are wanted. */
  function nameFor(written: string, { plugin }: Origin): string {
    const clashes = found.servers.some((other) => other.name === written && other.plugin && other.plugin !== plugin);
    return plugin && clashes ? pluginServerName(plugin.name, written) : written;
  }

  function collect(origin: Origin, read = () => entriesOf(serverDocument(origin.file).read())): void {
    try {
      for (const [written, raw] of Object.entries(read())) {
        const name = nameFor(written, origin);
        const entry = parseEntry(raw);
        if (typeof entry === 'string') {
          found.broken.push({ ...origin, name, problem: entry });
          found.problems.push(`${origin.file}: MCP server ${name} was skipped: ${entry}.`);
        } else {
          const standing = standingOf(name, entry, origin);
          found[taken.has(name) ? 'displaced' : 'servers'].push({ ...origin, name, entry, standing });
          if (standing !== 'untrusted') taken.add(name);
        }
      }
    } catch (error) {
      found.problems.push(`Some MCP servers were skipped. ${describeFailure(error).message}`);
    }
  }

  if (workdir !== home) collect({ scope: 'project', file: join(workdir, SERVER_FILE) });
  collect({ scope: 'global', file: join(home, SERVER_FILE) });
  collect({ scope: 'settings', file: settings.global.path }, () => fromSettings);
  for (const plugin of installedPlugins(home)) {
    const origin = { scope: `plugin:${plugin.name}`, plugin } as const;
    for (const source of new Set([SERVER_FILE, plugin.manifest.mcpServers ?? []].flat())) {
      const file = typeof source === 'string' ? join(plugin.root, source) : plugin.root;
      collect({ ...origin, file }, () => pluginEntries(plugin, source));
    }
  }
  return { ...found, problems: [...new Set(found.problems)] };
}

/** A manifest gives either the path of a file or the entries themselves. */
export function pluginEntries(plugin: Plugin, source: unknown): Record<string, unknown> {
  return entriesOf(
    typeof source === 'string' ? serverDocument(pluginPath(plugin, source)).read() : (Object(source) as ServerFile),
  );
}
