import type { Place } from '../../commands/command.ts';
import type { Core } from '../../core.ts';
import { type Declaration, declarationsFor } from './declarations.ts';
import { launchOf } from './launch.ts';
import { Server } from './server.ts';

interface Member {
  server: Server;
  /** Where it was last wanted. */
  place: Place;
}

/** The daemon's MCP servers, shared by all sessions that would launch them the same way. */
export class ServerPool {
  private readonly core: Core;
  private readonly members = new Map<string, Member>();
  private readonly retiring = new Set<Promise<void>>();

  constructor(core: Core) {
    this.core = core;
  }

  /** The servers that may be used in a place. None is started, and those that an edit has replaced are stopped. */
  active(place: Place, { servers } = declarationsFor(place)): Server[] {
    const active = servers.filter(({ standing }) => standing === 'active').map((one) => this.serverFor(one, place));
    void this.prune((member) => member.place.workdir === place.workdir && !active.includes(member.server));
    return active;
  }

  /** For an active declaration only. */
  serverFor(declaration: Declaration, { core, workdir, env }: Place): Server {
    const place = { core, workdir, env };
    const launch = launchOf(declaration, place);
    const key = JSON.stringify(launch);
    const isAllowed = (): boolean => {
      const member = this.members.get(key);
      return member !== undefined && isDeclared(key, member);
    };
    const server = this.members.get(key)?.server ?? new Server(launch, this.core.home, isAllowed);
    server.idleSec = core.settings.global.read().mcp.idleTimeoutSec;
    this.members.set(key, { server, place });
    return server;
  }

  /** Ends the servers that are no longer declared, enabled and trusted, and waits until they are gone. */
  prune(isSuspect: (member: Member) => boolean = () => true): Promise<void> {
    return this.retire((key, member) => isSuspect(member) && !isDeclared(key, member));
  }

  stopAll(): Promise<void> {
    return this.retire(() => true);
  }

  private async retire(chosen: (key: string, member: Member) => boolean): Promise<void> {
    for (const [key, member] of this.members) {
      if (!chosen(key, member)) continue;
      this.members.delete(key);
      const gone = member.server.retire().finally(() => this.retiring.delete(gone));
      this.retiring.add(gone);
    }
    await Promise.allSettled(this.retiring);
  }
}

function isDeclared(key: string, { server, place }: Member): boolean {
  const { servers, displaced } = declarationsFor(place);
  return [...servers, ...displaced].some(
    (one) =>
      one.name === server.launch.name && one.standing === 'active' && JSON.stringify(launchOf(one, place)) === key,
  );
}
