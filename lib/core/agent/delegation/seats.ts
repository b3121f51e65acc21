// `agents.max_concurrent` for one tree of agents. Nobody waits for a child while seated, so the tree cannot deadlock.
import { unlessAborted } from '../../abort.ts';

/** Seats its claimants first come, first served. */
export class Seats {
  private readonly limit: () => number;
  private readonly seated = new Set<object>();
  private readonly queue = new Map<object, { granted: Promise<void>; grant(): void }>();

  constructor(limit: () => number) {
    this.limit = limit;
  }

  get free(): boolean {
    return this.queue.size === 0 && this.seated.size < this.limit();
  }

  /** Resolves once the claimant is seated, or has left the queue. A second claim joins the first. */
  async take(claimant: object, signal: AbortSignal): Promise<void> {
    if (this.seated.has(claimant)) return;
    let claim = this.queue.get(claimant);
    if (!claim) {
      let grant = (): void => {};
      const granted = new Promise<void>((resolve) => {
        grant = resolve;
      });
      claim = { granted, grant };
      this.queue.set(claimant, claim);
      this.admit();
    }
    await unlessAborted(claim.granted, signal);
  }

  /** Gives up a seat, or a place in the queue. */
  leave(claimant: object): void {
    this.seated.delete(claimant);
    this.queue.get(claimant)?.grant();
    this.queue.delete(claimant);
    this.admit();
  }

  private admit(): void {
    for (const [claimant, { grant }] of this.queue) {
      if (this.seated.size >= this.limit()) return;
      this.queue.delete(claimant);
      this.seated.add(claimant);
      grant();
    }
  }
}
