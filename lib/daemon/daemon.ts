import { Core } from '../core/core.ts';
import type { Channel } from '../protocol/channel.ts';
import { Connection } from './connection.ts';
import { dispatch, type Handlers } from './dispatch.ts';
import { agentHandlers } from './handlers/agents.ts';
import { attachmentHandlers } from './handlers/attachments.ts';
import { audioHandlers } from './handlers/audio.ts';
import { lifecycleHandlers } from './handlers/lifecycle.ts';
import { mcpHandlers } from './handlers/mcp.ts';
import { projectHandlers } from './handlers/project.ts';
import { providerHandlers } from './handlers/providers.ts';
import { searchHandlers } from './handlers/search.ts';
import { sessionHandlers } from './handlers/sessions.ts';
import { skillHandlers } from './handlers/skills.ts';
import { teamRunHandlers } from './handlers/team-runs.ts';
import { IdleTimer } from './idle-timer.ts';

const handlers: Handlers = {
  ...lifecycleHandlers,
  ...sessionHandlers,
  ...agentHandlers,
  ...skillHandlers,
  ...teamRunHandlers,
  ...attachmentHandlers,
  ...audioHandlers,
  ...projectHandlers,
  ...mcpHandlers,
  ...providerHandlers,
  ...searchHandlers,
};

/** A tool that ignores its abort must not keep a stopped daemon alive. */
const STOP_DEADLINE_MS = 8000;

export class Daemon {
  readonly core: Core;
  readonly socketPath: string;
  readonly startedAt = new Date().toISOString();
  readonly clients = new Set<Connection>();
  readonly idle: IdleTimer;
  private stopping = false;

  constructor(home: string, socketPath: string) {
    this.core = new Core(home);
    this.socketPath = socketPath;
    this.idle = new IdleTimer(this);
    this.core.sessions.onChange = () => this.idle.restart();
    this.idle.restart();
  }

  serve(channel: Channel): void {
    const client = new Connection(channel, this.core.sessions);
    this.clients.add(client);
    channel.onMessage((message) => {
      // A client that gets no answer sees the channel close, and starts a new daemon.
      if (!this.stopping)
        void dispatch(message, handlers, { daemon: this, client }).then((response) => channel.send(response));
    });
    channel.onClose(() => {
      this.clients.delete(client);
      client.close();
    });
  }

  async stop(): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    const exit = (): never => process.exit(0);
    setTimeout(exit, STOP_DEADLINE_MS);
    await Promise.all([
      // After the sessions, whose last hooks may leave more.
      this.core.sessions.stopAll().then(() => this.core.leftovers.stopAll()),
      this.core.mcp.stopAll(),
      ...[...this.clients].map((client) => client.release()),
    ]);
    setImmediate(exit);
  }
}
