// The whole-program race: snowpea, as installed, beside its peers.
import { join } from 'node:path';
import { inArena } from './arena.ts';
import { claude } from './contestants/claude.ts';
import { codex } from './contestants/codex.ts';
import { pi } from './contestants/pi.ts';
import { snowpea } from './contestants/snowpea.ts';
import { choose, readOptions } from './options.ts';
import { printFailures, printHeading, printTableRow } from './report.ts';
import { Seat } from './seat.ts';
import { type Samples, standings } from './standings.ts';
import type { Trial } from './trial.ts';
import { flood } from './trials/flood.ts';
import { keys } from './trials/keys.ts';
import { launch } from './trials/launch.ts';
import { request } from './trials/request.ts';
import { shell } from './trials/shell.ts';
import { size } from './trials/size.ts';
import { stream } from './trials/stream.ts';
import { turn } from './trials/turn.ts';
import { version } from './trials/version.ts';

const CONTESTANTS = [snowpea, codex, claude, pi];
const TRIALS: Trial[] = [version, turn, shell, launch, keys, stream, flood, request, size];

/** Round 0 warms up. Each round starts with the next contestant, so that none always follows the same one. */
async function sampleInterleaved(trial: Trial, seats: Seat[], rounds: number, failures: string[]): Promise<Samples> {
  const samples: Samples = new Map(seats.map((seat) => [seat, []]));
  for (let round = 0; round <= rounds; round++) {
    const first = round % seats.length;
    for (const seat of [...seats.slice(first), ...seats.slice(0, first)]) {
      const taken = samples.get(seat) ?? [];
      if (taken.some((figures) => Object.values(figures).includes(Number.POSITIVE_INFINITY))) continue;
      try {
        const figures = await trial.sample(seat, round === 0);
        if (seat.model.rejections.length > 0) throw new Error('the model server refused a request');
        if (round > 0) taken.push(figures);
      } catch (error) {
        const reasons = [(error as Error).message, ...seat.model.rejections.splice(0).slice(0, 1)].join(': ');
        failures.push(`${seat.contestant.label}, ${trial.name}, ${round ? `sample ${round}` : 'warm-up'}: ${reasons}`);
      }
      await seat.stop();
    }
  }
  return samples;
}

export async function run(): Promise<void> {
  const { agents, only, samples } = readOptions();
  const contestants = choose(CONTESTANTS, agents);
  const trials = choose(TRIALS, only);
  await inArena('race', contestants, async ({ scratch, installations }) => {
    const seats: Seat[] = [];
    for (const contestant of contestants) {
      const installation = installations[contestant.name];
      if (installation) seats.push(await Seat.open(contestant, installation, join(scratch, contestant.name)));
    }
    const labels = seats.map(({ contestant }) => contestant.label);
    printHeading('race', seats, ['Metric', ...labels, 'To best peer', 'Target', 'Met']);
    const failures: string[] = [];
    for (const trial of trials) {
      const taken = await sampleInterleaved(trial, seats, samples ?? trial.samples, failures);
      for (const cells of standings(trial, taken)) printTableRow(cells);
    }
    printFailures(failures);
    await Promise.all(seats.map(({ model }) => model.close()));
  });
}
