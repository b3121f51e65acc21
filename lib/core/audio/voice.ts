import { promises as fs } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import { commandsFor, play, record } from './devices.ts';
import { type Place, required } from './engine.ts';
import { chooseListener } from './listeners.ts';
import { scratchFolder, synthesise, transcribe } from './speech.ts';

type Activity = 'listening' | 'speaking';

const WAV_HEADER_BYTES = 44;

/** One client's microphone and speakers. Each does one thing at a time, and both stop when the client goes. */
export class Voice {
  private readonly running = new Map<Activity, { cancel: AbortController; done: Promise<unknown> }>();
  private readonly leftovers = new Set<string>();
  private finish = new AbortController();
  private closed = false;

  /** Null when it was cancelled. `parent` holds the recording meanwhile. */
  listen(parent: string, place: Place): Promise<string | null> {
    required(chooseListener(place));
    const finish = new AbortController();
    this.finish = finish;
    return this.replace('listening', async (signal) => {
      // The microphone would pick it up.
      await this.cancel('speaking');
      const folder = await scratchFolder(parent);
      const path = join(folder, 'recording.wav');
      this.leftovers.add(folder);
      let keep = false;
      try {
        await record(path, place, finish.signal, signal);
        if (((await fs.stat(path).catch(() => undefined))?.size ?? 0) <= WAV_HEADER_BYTES) return '';
        return await transcribe({ path, language: undefined }, place, signal).catch((error) => {
          keep = !signal.aborted;
          const { code, message } = describeFailure(error);
          throw new SnowpeaError(
            code === 'internal' ? 'provider_error' : code,
            `${message} The recording is at ${path} until you exit.`,
          );
        });
      } finally {
        if (!keep) await this.remove(folder);
      }
    });
  }

  finishRecording(): void {
    this.finish.abort();
  }

  speak(markdown: string, folder: string, place: Place): Promise<null> {
    // Before anything is synthesised, or sent to a server, that could not be played.
    commandsFor('player', place);
    return this.replace('speaking', async (signal) => {
      const text = (await import('./speakable.ts')).speakable(markdown);
      if (!text || this.running.has('listening')) return null;
      const { path, mime } = await synthesise({ text }, folder, place, signal);
      await play(path, mime, place, signal).finally(() => fs.rm(path, { force: true }));
      return null;
    });
  }

  async cancel(activity: Activity): Promise<void> {
    const { cancel, done } = this.running.get(activity) ?? {};
    cancel?.abort();
    await done?.catch(() => {});
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.cancel('listening'), this.cancel('speaking')]);
    for (const folder of this.leftovers) await this.remove(folder);
  }

  private replace<Result>(activity: Activity, run: (signal: AbortSignal) => Promise<Result>): Promise<Result | null> {
    const cancel = new AbortController();
    if (this.closed) cancel.abort();
    const done = this.cancel(activity)
      .then(() => run(cancel.signal))
      .catch((error) => (cancel.signal.aborted ? null : Promise.reject(error)))
      .finally(() => this.running.get(activity)?.cancel === cancel && this.running.delete(activity));
    this.running.set(activity, { cancel, done });
    return done;
  }

  private async remove(folder: string): Promise<void> {
    this.leftovers.delete(folder);
    await fs.rm(folder, { recursive: true, force: true });
    // Unless something else of the session's is in it.
    await fs.rmdir(dirname(folder)).catch(() => {});
  }
}
