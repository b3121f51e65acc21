import type { DaemonStatus } from '../protocol/lifecycle.ts';
import type { Daemon } from './daemon.ts';

const CI_IDLE_SECONDS = 30;
const DEFAULT_IDLE_SECONDS = 1800;

/** Stops the daemon when nothing has kept it alive for `daemon.idleTimeoutSec`. One timer; no polling. */
export class IdleTimer {
  private readonly daemon: Daemon;
  private timer: NodeJS.Timeout | undefined;
  private deadline: number | undefined;

  constructor(daemon: Daemon) {
    this.daemon = daemon;
  }

  counters(): DaemonStatus['counters'] {
    return { sessions: this.daemon.core.sessions.all.length, jobs: 0, gateway_bindings: 0, named_agents: 0 };
  }

  /** What keeps the daemon alive, such as `2 sessions`. */
  reasons(): string[] {
    return Object.entries(this.counters())
      .filter(([, count]) => count > 0)
      .map(([name, count]) => `${count} ${name.replace('_', ' ').slice(0, count === 1 ? -1 : undefined)}`);
  }

  restart(): void {
    clearTimeout(this.timer);
    const delayMs = this.reasons().length > 0 ? 0 : this.timeoutSeconds() * 1000;
    this.deadline = delayMs > 0 ? Date.now() + delayMs : undefined;
    if (delayMs > 0) {
      this.timer = setTimeout(() => (this.daemon.clients.size > 0 ? this.restart() : void this.daemon.stop()), delayMs);
    }
  }

  lifecycle(): DaemonStatus['lifecycle'] {
    const reasons = this.reasons();
    const seconds = this.deadline === undefined ? null : Math.max(0, Math.ceil((this.deadline - Date.now()) / 1000));
    return {
      willExit: seconds !== null,
      reason: reasons.length > 0 ? 'busy' : 'idle',
      reasons,
      secondsUntilExit: seconds,
      summary:
        seconds === null
          ? `will not exit: ${reasons.join(', ') || 'daemon.idleTimeoutSec is 0'}`
          : `will exit in ${seconds}s`,
    };
  }

  private timeoutSeconds(): number {
    let seconds = DEFAULT_IDLE_SECONDS;
    try {
      seconds = this.daemon.core.settings.global.read().daemon.idleTimeoutSec;
    } catch {
      // Broken settings are reported to the client that needs them.
    }
    const inCi = !/^(|0|false)$/i.test(process.env.CI ?? '');
    return inCi ? Math.min(seconds || CI_IDLE_SECONDS, CI_IDLE_SECONDS) : seconds;
  }
}
