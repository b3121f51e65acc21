import * as z from 'zod/mini';
import type { Build } from './build.ts';
import { returns } from './method.ts';

export interface Greeting {
  build: Build;
  protocolVersion: number;
  /** True when stopping the daemon would cut off a session or another client. */
  busy: boolean;
}

export interface DaemonStatus {
  version: string;
  protocolVersion: number;
  pid: number;
  socket: string;
  startedAt: string;
  home: string;
  /** The asking client is another build than the daemon. */
  restartRequired: boolean;
  counters: { sessions: number; jobs: number; gateway_bindings: number; named_agents: number };
  lifecycle: {
    willExit: boolean;
    reason: 'idle' | 'busy';
    reasons: string[];
    secondsUntilExit: number | null;
    summary: string;
  };
}

export const lifecycleMethods = {
  /** A client's first call. Its environment stays in memory and serves every session that it prompts. */
  'daemon.hello': returns<Greeting>()(z.object({ buildId: z.string(), env: z.record(z.string(), z.string()) })),
  'daemon.status': returns<DaemonStatus>()(z.object({})),
  /** The connection closes when the daemon has exited. With `ifIdle`, a busy daemon stays. */
  'daemon.stop': returns<{ stopping: boolean }>()(z.object({ ifIdle: z.optional(z.boolean()) })),
};
