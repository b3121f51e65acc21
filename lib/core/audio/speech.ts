import { promises as fs } from 'node:fs';
import { join } from 'node:path';
import type { Spoken } from '../../protocol/audio.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import { binaryType } from '../attachments/file-type.ts';
import { newId } from '../store/ids.ts';
import { type Place, required } from './engine.ts';
import { chooseListener, type ListeningJob } from './listeners.ts';
import { chooseSpeaker, type SpeakingJob } from './speakers.ts';

/** What whisper prints for a stretch without words. */
const NO_WORDS = /\[(BLANK_AUDIO|silence|music)\]/gi;

export async function transcribe(job: ListeningJob, place: Place, signal: AbortSignal): Promise<string> {
  const language = job.language ?? (place.settings.audio.stt.language || undefined);
  const text = await required(chooseListener(place)).run({ ...job, language }, place, signal);
  return text
    .replace(NO_WORDS, ' ')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Writes plain text as speech, to a new file in `folder`. */
export async function synthesise(
  job: Pick<SpeakingJob, 'text'> & Partial<SpeakingJob>,
  folder: string,
  place: Place,
  signal: AbortSignal,
): Promise<Omit<Spoken, 'played'>> {
  const speaker = required(chooseSpeaker(place));
  const { provider, extension = 'wav' } = speaker;
  const voice = job.voice ?? (place.settings.audio.tts.voice || undefined);
  const out = join(folder, `${newId('speech')}.${extension}`);
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await speaker.run({ text: job.text, language: job.language, voice, out }, place, signal);
    const sound = await fs.readFile(out).catch(() => Buffer.alloc(0));
    if (sound.length === 0) throw new SnowpeaError('provider_error', `${provider} wrote no sound. Check its voice.`);
    return { path: out, mime: binaryType(sound), provider, voice: voice ?? null };
  } catch (error) {
    await fs.rm(out, { force: true });
    throw error;
  }
}

export async function scratchFolder(parent: string): Promise<string> {
  await fs.mkdir(parent, { recursive: true, mode: 0o700 });
  return fs.mkdtemp(join(parent, 'audio-'));
}
