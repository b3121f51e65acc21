import type { AudioChoice } from '../../protocol/audio.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Settings } from '../settings/schema.ts';

export interface Place {
  settings: Settings;
  env: Environment;
}

/** One way to listen or to speak. Several rows may share a `provider`; the first that is ready serves it. */
export interface Engine<Job, Outcome> {
  provider: string;
  summary: string;
  asks?: AudioChoice['asks'];
  /** Sends audio or text off the machine, so `auto` never picks it. */
  hosted?: true;
  /** What it needs and does not have, as an instruction. Runs before every turn: no processes, no network. */
  lacks(place: Place): string | false | undefined;
  run(job: Job, place: Place, signal: AbortSignal): Promise<Outcome>;
}

export type Choice<Row> = { engine: Row; problem?: undefined } | { engine?: undefined; problem: string };

export function chooseEngine<Row extends Engine<never, unknown>>(
  rows: Row[],
  setting: string,
  place: Place,
  words: { noun: string; install: string },
): Choice<Row> {
  const wanted = setting.trim().toLowerCase() || 'auto';
  const setup = 'run `snowpea setup audio`';
  if (wanted === 'off') return { problem: `${words.noun} is turned off: ${setup}` };
  const candidates = rows.filter(({ provider, hosted }) => (wanted === 'auto' ? !hosted : provider === wanted));
  const engine = candidates.find((row) => !row.lacks(place));
  if (engine) return { engine };
  if (candidates.length === 0) {
    const known = [...new Set(rows.map(({ provider }) => provider))].join(', ');
    return { problem: `there is no ${words.noun} backend "${wanted}": use auto, ${known} or off` };
  }
  if (wanted === 'auto') return { problem: `no ${words.noun} backend: ${words.install}, or ${setup}` };
  return { problem: `${wanted} is not ready: ${candidates[0]?.lacks(place)}, or ${setup}` };
}

export function required<Row>({ engine, problem }: Choice<Row>): Row {
  if (problem !== undefined) throw new SnowpeaError('not_configured', problem);
  return engine as Row;
}
