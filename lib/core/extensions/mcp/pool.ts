import type { Place } from '../../commands/command.ts';
import type { Core } from '../../core.ts';
import { type Declaration, declarationsFor } from './declarations.ts';
import { launchOf } from './launch.ts';
import { Server } from './server.ts';

/** The daemon's MCP servers, shared by all sessions that would launch them the same way. */
export class ServerPool {
  private readonly core: Core;
  private readonly servers = new Map<string, { file: string; server: Server }>();

  constructor(core: Core) {
    this.core = core;
  }

  /** The servers that may be used in a place. None is started. */
  active(place: Place, { servers } = declarationsFor(place)): Server[] {
    return servers.filter(({ standing }) => standing === 'active').map((declared) => this.serverFor(declared, place));
  }

  /** For an active declaration only. */
  serverFor(declaration: Declaration, place: Place): Server {
    const { file } = declaration;
    const launch = launchOf(declaration, place);
    const key = JSON.stringify([file, launch]);
    const idleSec = (): number => this.core.settings.global.read().mcp.idleTimeoutSec;
    const known = this.servers.get(key) ?? { file, server: new Server(launch, this.core.home, idleSec) };
    this.servers.set(key, known);
    return known.server;
  }

  /** Stops everything, or what one file declares, or one of its servers; for every client. */
  async stop(only?: { file: string; name?: string }): Promise<void> {
    const chosen = [...this.servers.values()].filter(
      ({ file, server }) => !only || (file === only.file && server.launch.name === (only.name ?? server.launch.name)),
    );
    await Promise.allSettled(chosen.map(({ server }) => server.stop()));
  }
}
