import { OneAtATime } from '../one-at-a-time.ts';
import type { Job } from './terminal/job.ts';

/** Finished commands stay listed, so that their end can be read, until this many newer ones have finished. */
const FINISHED_JOBS_KEPT = 20;

/** Every workspace with a command in its list. */
const withJobs = new Set<Workspace>();

/** What the tools of one session remember between calls. */
export class Workspace {
  /** The hash of each file as the model last saw it, by real path. */
  readonly seenFiles = new Map<string, string>();
  readonly fileChanges = new OneAtATime();
  /** Commands that outlived their call, by id. */
  readonly jobs = new Map<string, Job>();
  readonly #onProcessesChanged: (running: number) => void;
  #lastId = 0;
  #closed = false;

  constructor(onProcessesChanged: (running: number) => void) {
    this.#onProcessesChanged = onProcessesChanged;
  }

  /** Keeps a running command until it ends or the session closes, and returns its id. */
  track(job: Job): string {
    const id = `p${++this.#lastId}`;
    if (this.#closed) {
      void job.stop();
      return id;
    }
    this.jobs.set(id, job);
    withJobs.add(this);
    this.#changed();
    void job.watch().then(() => this.#changed());
    return id;
  }

  jobsOfOtherSessions(): Job[] {
    return [...withJobs].flatMap((other) => (other === this ? [] : [...other.jobs.values()]));
  }

  /** Stops every command that still runs. */
  async close(): Promise<void> {
    this.#closed = true;
    withJobs.delete(this);
    await Promise.all([...this.jobs.values()].map((job) => job.stop()));
  }

  #changed(): void {
    if (this.#closed) return;
    const finished = [...this.jobs].filter(([, job]) => !job.running);
    const running = this.jobs.size - finished.length;
    for (const [id] of finished.slice(0, -FINISHED_JOBS_KEPT)) this.jobs.delete(id);
    this.#onProcessesChanged(running);
  }
}
