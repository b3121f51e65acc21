import { build, PROTOCOL_VERSION } from '../../protocol/build.ts';
import type { Daemon } from '../daemon.ts';
import type { Handlers } from '../dispatch.ts';

const isBusy = (daemon: Daemon): boolean => daemon.idle.reasons().length > 0 || daemon.clients.size > 1;

export const lifecycleHandlers = {
  'daemon.hello'({ buildId, env }, { daemon, client }) {
    client.buildId = buildId;
    client.env = env;
    return { build, protocolVersion: PROTOCOL_VERSION, busy: isBusy(daemon) };
  },

  'daemon.status': (_params, { daemon, client }) => ({
    version: build.version,
    protocolVersion: PROTOCOL_VERSION,
    pid: process.pid,
    socket: daemon.socketPath,
    startedAt: daemon.startedAt,
    home: daemon.core.home,
    restartRequired: client.buildId !== build.id,
    counters: daemon.idle.counters(),
    lifecycle: daemon.idle.lifecycle(),
  }),

  'daemon.stop'({ ifIdle }, { daemon }) {
    const stopping = !(ifIdle && isBusy(daemon));
    if (stopping) void daemon.stop();
    return { stopping };
  },
} satisfies Partial<Handlers>;
