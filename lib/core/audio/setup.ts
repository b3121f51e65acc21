import type { Params, Result } from '../../protocol/api.ts';
import type { AudioCapability, AudioChoice, AudioStatus } from '../../protocol/audio.ts';
import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import { globalSettings, type StoredSettings } from '../settings/schema.ts';
import type { SettingsStore } from '../settings/settings-store.ts';
import { commandsFor, type Device } from './devices.ts';
import type { Choice, Engine, Place } from './engine.ts';
import { chooseListener, listeners } from './listeners.ts';
import { chooseSpeaker, speakers } from './speakers.ts';

type Row = Engine<never, unknown>;

const isNamed = (provider = 'auto'): boolean => provider !== 'auto' && provider !== 'off';

export function audioStatus(place: Place): AudioStatus {
  const backend = ({ engine, problem }: Choice<Row>): AudioCapability => ({
    provider: engine?.provider ?? null,
    problem: problem ?? null,
  });
  const device = (kind: Device): AudioCapability => {
    try {
      return { provider: commandsFor(kind, place)[0]?.[0] ?? null, problem: null };
    } catch (error) {
      return { provider: null, problem: describeFailure(error).message };
    }
  };
  return {
    stt: backend(chooseListener(place)),
    tts: backend(chooseSpeaker(place)),
    recorder: device('recorder'),
    player: device('player'),
  };
}

export function audioChoices({ settings: { audio } }: Place): Result<'audio.choices'> {
  const choices = (rows: Row[], current: string): AudioChoice[] =>
    [
      { provider: 'auto', summary: 'whatever is installed; nothing leaves this machine', asks: [] },
      ...new Map(rows.map((row) => [row.provider, row])).values(),
      { provider: 'off', summary: '', asks: [] },
    ].map(({ provider, summary, asks = [] }) => ({ provider, summary, asks, current: provider === current }));
  return { stt: choices(listeners, audio.stt.provider), tts: choices(speakers, audio.tts.provider) };
}

/** Refuses a named backend that could not work. */
export async function setUpAudio(
  { global }: SettingsStore,
  { check, ...blocks }: Params<'audio.setup'>,
  env: Environment,
): Promise<AudioStatus> {
  const sides = (['stt', 'tts'] as const).filter((side) => blocks[side]);
  const change = (stored: Pick<StoredSettings, 'audio'>): void => {
    for (const side of sides) {
      const old = stored.audio?.[side];
      const { provider } = blocks[side] ?? {};
      // One backend's model, voice and key mean nothing to another, and `auto` would go on using its command.
      const replaced = isNamed(old?.provider) && provider !== 'off' && provider !== old?.provider;
      const stale = replaced ? { model: undefined, voice: undefined, api_key: undefined, command: undefined } : {};
      const enabled = side === 'tts' && provider !== 'off' ? { enabled: undefined } : {};
      stored.audio = { ...stored.audio, [side]: { ...old, ...stale, ...enabled, ...blocks[side] } };
    }
  };
  const draft = { ...global.read() };
  change(draft);
  const status = audioStatus({ settings: globalSettings.parse(draft), env });
  for (const side of sides) {
    const { problem } = status[side];
    if (problem && isNamed(draft.audio[side].provider)) {
      throw new SnowpeaError('invalid_params', `${problem.replace(/, or run `.*/, '')}.`);
    }
  }
  if (!check) await global.update(change);
  return status;
}
