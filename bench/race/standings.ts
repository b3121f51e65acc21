import { figure, verdict } from './report.ts';
import type { Seat } from './seat.ts';
import { median } from './statistics.ts';
import type { Figures, Row, Trial } from './trial.ts';

const NONE = '–';

export type Samples = Map<Seat, Figures[]>;

/** NaN without a sample. */
function summarise(samples: Figures[], key: string, row?: Row): number {
  const values = samples.flatMap((figures) => figures[key] ?? []);
  if (values.length === 0) return Number.NaN;
  return values.includes(Number.POSITIVE_INFINITY) ? Number.POSITIVE_INFINITY : (row?.summarise ?? median)(values);
}

function limitOf(target: NonNullable<Row['target']>, bestPeer: number, bareNode: number): [string, number] {
  if ('atMost' in target) return [`≤ ${target.atMost}`, target.atMost];
  if ('ofBestPeer' in target) return [`≤ ${target.ofBestPeer}×`, target.ofBestPeer * bestPeer];
  const floor = Number.isNaN(bareNode) ? '' : ` (${figure(bareNode)})`;
  return [`≤ ${target.ofBareNode}× bare Node${floor}`, target.ofBareNode * bareNode];
}

/** A trial's table rows: each contestant's figure, snowpea's ratio to the best peer, the target and the verdict. */
export function standings(trial: Trial, samples: Samples): string[][] {
  const bareNode = summarise([...samples.values()].flat(), 'bareNode');
  return Object.entries(trial.rows).map(([key, row]) => {
    const results = [...samples].map(([seat, all]) => ({
      peer: seat.contestant.release,
      value: summarise(all, key, row),
    }));
    const ours = results.find(({ peer }) => !peer)?.value ?? Number.NaN;
    const bestPeer = Math.min(...results.flatMap(({ peer, value }) => (peer && Number.isFinite(value) ? value : [])));
    const [target, limit] = row.target ? limitOf(row.target, bestPeer, bareNode) : [NONE, Number.NaN];
    const ratio = Number.isFinite(bestPeer) ? ours / bestPeer : Number.NaN;
    return [
      row.label,
      ...results.map(({ value }) => {
        if (Number.isNaN(value)) return NONE;
        return Number.isFinite(value) ? figure(value) : `over ${trial.capSeconds}`;
      }),
      Number.isFinite(ratio) ? `${ratio.toFixed(2)}×` : NONE,
      target,
      Number.isFinite(limit) && !Number.isNaN(ours) ? verdict(ours <= limit) : NONE,
    ];
  });
}
