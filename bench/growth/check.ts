import { figure } from '../race/report.ts';
import type { Seat } from '../race/seat.ts';
import { median } from '../race/statistics.ts';

export interface Finding {
  work: string;
  figure: string;
  target: string;
  met: boolean;
}

/** Each check has a home of its own, which holds one saved session and no running daemon. */
export interface Check {
  name: string;
  /** The model's context window in tokens; it has none when left out. */
  window?: number;
  measure(seat: Seat, samples: number): AsyncIterable<Finding>;
}

export function amount(work: string, value: number, limit: number, unit: string): Finding {
  return { work, figure: `${figure(value)} ${unit}`, target: `≤ ${limit} ${unit}`, met: value <= limit };
}

export function ratio(work: string, ms: number, baseMs: number, limit: number): Finding {
  const shown = `${(ms / baseMs).toFixed(2)}× (${figure(ms)} against ${figure(baseMs)} ms)`;
  return { work, figure: shown, target: `≤ ${limit}×`, met: ms <= limit * baseMs };
}

/** The median of each measurement, interleaved, after one warm-up. */
export async function medians<Name extends string>(
  samples: number,
  measurements: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const series = Object.entries<() => Promise<number>>(measurements).map(([name, take]) => ({
    name,
    take,
    values: [] as number[],
  }));
  for (let round = 0; round <= samples; round++) for (const { take, values } of series) values.push(await take());
  return Object.fromEntries(series.map(({ name, values }) => [name, median(values.slice(1))])) as Record<Name, number>;
}

export async function daemonPid(seat: Seat): Promise<number> {
  return JSON.parse((await seat.run(['daemon', 'status', '--json'])).stdout).pid;
}
