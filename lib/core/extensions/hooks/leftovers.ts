import { setTimeout as delay } from 'node:timers/promises';
import type { RunningProcess } from '../../backends/backend.ts';

/** One that has ended must be noticed before its process number can go to somebody else. */
const LOOK_EVERY_MS = 20_000;

/** What hooks have left running, such as a worker that later sessions use. It ends with the daemon. */
export class Leftovers {
  private readonly processes = new Set<RunningProcess>();

  /** For a hook that has exited. */
  keep(hook: RunningProcess): void {
    this.processes.add(hook);
    const forget = (): void => void this.processes.delete(hook);
    untilGone(hook).then(forget, forget);
  }

  async stopAll(): Promise<void> {
    await Promise.allSettled([...this.processes].map((hook) => hook.stop()));
  }
}

async function untilGone(hook: RunningProcess): Promise<void> {
  while (await hook.isAlive()) await delay(LOOK_EVERY_MS, undefined, { ref: false });
}
