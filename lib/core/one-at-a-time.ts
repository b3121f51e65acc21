import { unlessAborted } from './abort.ts';

/** Runs pieces of work in the order in which they come, none beside another. */
export class OneAtATime {
  private last: Promise<void> = Promise.resolve();

  run<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const earlier = this.last;
    const result = unlessAborted(earlier, signal).then(work);
    this.last = Promise.allSettled([earlier, result]).then(() => {});
    return result;
  }
}
