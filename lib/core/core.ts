import { realpathSync } from 'node:fs';
import { Leftovers } from './extensions/hooks/leftovers.ts';
import { ServerPool } from './extensions/mcp/pool.ts';
import { SessionArchive } from './session/archive.ts';
import { OpenSessions } from './session/open-sessions.ts';
import { SettingsStore } from './settings/settings-store.ts';

/** Everything that one daemon owns. */
export class Core {
  readonly home: string;
  readonly settings: SettingsStore;
  readonly archive: SessionArchive;
  readonly sessions: OpenSessions;
  readonly mcp = new ServerPool(this);
  readonly leftovers = new Leftovers();

  constructor(home: string) {
    this.home = realpathSync.native(home);
    this.settings = new SettingsStore(this.home);
    this.archive = new SessionArchive(this.home);
    this.sessions = new OpenSessions(this);
    this.settings.logins.onTokens = (tokens) => {
      for (const session of this.sessions.all) session.log.secrets.add(tokens);
    };
  }
}
