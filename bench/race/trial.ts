import type { Seat } from './seat.ts';

export interface Row {
  label: string;
  /** Turns the values of all samples into one figure; the median when left out. */
  summarise?(values: number[]): number;
  /** The most that snowpea may reach: a share of the best peer or of the `bareNode` figure, or an amount. */
  target?: { ofBestPeer: number } | { ofBareNode: number } | { atMost: number };
}

/** Infinity stands for a time past the trial's `capSeconds`. Such a contestant is not sampled again. */
export type Figures<Key extends string = string> = { [Name in Key | 'bareNode']?: number | number[] };

/** One kind of run, and the rows that it yields. Every sample starts with no process of the contestant running. */
export interface Trial<Key extends string = string> {
  name: string;
  samples: number;
  capSeconds?: number;
  rows: Record<Key, Row>;
  /** The figures of a warm-up are dropped, so long trials shorten it. */
  sample(seat: Seat, warmUp: boolean): Promise<Figures<Key>>;
}
