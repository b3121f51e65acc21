import * as z from 'zod/mini';
import { returns } from './method.ts';

export interface AudioCapability {
  /** The backend or program that would be used. */
  provider: string | null;
  /** Why there is none, and what to do. */
  problem: string | null;
}

export type AudioStatus = Record<'stt' | 'tts' | 'recorder' | 'player', AudioCapability>;

export interface AudioChoice {
  provider: string;
  summary: string;
  /** The settings to ask for, by name. */
  asks: { setting: string; question: string; optional?: boolean; secret?: boolean }[];
  current: boolean;
}

export interface Spoken {
  path: string;
  mime: string;
  provider: string;
  voice: string | null;
  played: boolean;
}

const session = { sessionId: z.string() };
const block = z.optional(z.record(z.string(), z.string()));

/** Sound is recorded and played on the daemon's machine, with the client's environment, and ends with the client. */
export const audioMethods = {
  'audio.status': returns<AudioStatus>()(z.object({})),
  'audio.choices': returns<Record<'stt' | 'tts', AudioChoice[]>>()(z.object({})),
  /** Merges these into `audio.stt` and `audio.tts`; with `check`, only says what would come of it. */
  'audio.setup': returns<AudioStatus>()(z.object({ stt: block, tts: block, check: z.optional(z.boolean()) })),
  /** Records until `audio.finish` or the length limit, then returns the transcript. Null after `audio.cancel`. */
  'audio.listen': returns<{ text: string | null }>()(z.object(session)),
  'audio.finish': returns()(z.object({})),
  /** Reads Markdown aloud, in place of whatever is being read, and returns when it has been heard. */
  'audio.speak': returns()(z.object({ ...session, text: z.string() })),
  'audio.cancel': returns()(z.object({ activity: z.enum(['listening', 'speaking']) })),
};
