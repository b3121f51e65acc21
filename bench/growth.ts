// How snowpea alone, as installed, copes with large, long and many.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { agents } from './growth/agents.ts';
import { crowd } from './growth/crowd.ts';
import { idle } from './growth/idle.ts';
import { largeSession } from './growth/large-session.ts';
import { longReply } from './growth/long-reply.ts';
import { longSession } from './growth/long-session.ts';
import { manySessions } from './growth/many-sessions.ts';
import { runawayOutput } from './growth/runaway-output.ts';
import { toolsList } from './growth/tools-list.ts';
import { inArena } from './race/arena.ts';
import { snowpea } from './race/contestants/snowpea.ts';
import { choose, readOptions } from './race/options.ts';
import { printFailures, printHeading, printTableRow, verdict } from './race/report.ts';
import { Seat } from './race/seat.ts';

const CHECKS = [
  toolsList,
  manySessions,
  largeSession,

  agents,
  crowd,
  idle,
  longReply,
  runawayOutput,
  longSession,
];
const SAMPLES = 5;

export async function run(): Promise<void> {
  const { only, samples = SAMPLES } = readOptions();
  const checks = choose(CHECKS, only);
  await inArena('growth', [snowpea], async ({ scratch, installations: { snowpea: installation } }) => {
    if (!installation) throw new Error('snowpea is not installed.');
    printHeading('growth', [{ contestant: snowpea, installation }], ['Work', 'Figure', 'Target', 'Met']);
    const failures: string[] = [];
    for (const check of checks) {
      const folder = join(scratch, check.name);
      const seat = await Seat.open(snowpea, installation, folder, check.window);
      try {
        // One turn and a clean exit leave the code cache that a person would have.
        await seat.turn('Ready.');
        await seat.stop();
        for await (const { work, figure, target, met } of check.measure(seat, samples)) {
          printTableRow([work, figure, target, verdict(met)]);
        }
      } catch (error) {
        failures.push(`${check.name}: ${(error as Error).message}`);
      }
      await seat.stop();
      await seat.model.close();
      rmSync(folder, { recursive: true });
    }
    printFailures(failures);
  });
}
