import type { Check, Patient, Verdict } from './check.ts';

/** Voice is optional, so only a backend that was chosen by name and cannot work is a warning. */
async function voice({ settings, env }: Patient, side: 'stt' | 'tts', device: 'recorder' | 'player'): Promise<Verdict> {
  const status = (await import('../audio/setup.ts')).audioStatus({ settings: settings(), env });
  const problem = status[side].problem ?? status[device].problem;
  if (!problem) return { status: 'ok', detail: `${status[side].provider}, with ${status[device].provider}` };
  return { status: ['auto', 'off'].includes(settings().audio[side].provider) ? 'skipped' : 'warn', detail: problem };
}

const images = (): Promise<Verdict> =>
  import('sharp').then(
    ({ default: sharp }) => ({ status: 'ok', detail: `sharp ${sharp.versions.sharp}` }),
    () => ({
      status: 'warn',
      detail: 'sharp is not installed, so only small images can be attached',
      fix: 'Reinstall snowpea with its optional dependencies.',
    }),
  );

export const mediaChecks: Check[] = [
  { name: 'images', run: images },
  { name: 'listening', run: (patient) => voice(patient, 'stt', 'recorder') },
  { name: 'speaking', run: (patient) => voice(patient, 'tts', 'player') },
];
