import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';

export interface VoiceState {
  /** The key that records is armed. */
  enabled: boolean;
  recording: { since: number; finished: boolean } | undefined;
  /** Undefined until the settings or `/tts` have said. */
  readsReplies: boolean | undefined;
  /** How many requests to speak are open. */
  speaking: number;
  /** The newest reply of the running turn. */
  reply: string;
}

export const initialVoice = (): VoiceState => ({
  enabled: false,
  recording: undefined,
  readsReplies: undefined,
  speaking: 0,
  reply: '',
});

export const RECORD_KEY = process.platform === 'darwin' ? 'Ctrl+T' : 'Ctrl+Space';

export function recordingRows({ recording }: VoiceState, width: number, now: number): string[] {
  if (!recording) return [];
  const clock = new Date(Math.max(0, now - recording.since)).toISOString().slice(14, 19);
  const row = recording.finished
    ? style.accent('● Transcribing…') + style.dim(' (Esc discards)')
    : style.danger(`● REC ${clock}`) + style.dim(` (${RECORD_KEY} stops · Esc discards)`);
  return [truncate(row, width)];
}

export const speakerLabel = ({ readsReplies, speaking }: VoiceState): string =>
  speaking > 0 ? `🔊 ${style.dim('Esc stops')}` : readsReplies ? '🔊' : '';
