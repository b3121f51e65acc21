import type { Format } from '../../fixtures/model-server/format.ts';
import type { ModelServer, Step } from '../../fixtures/model-server/index.ts';

export const DUMMY_KEY = 'sk-dummy-key-for-the-bench';

/** All that differs between the agents in the race. */
export interface Contestant {
  name: string;
  label: string;
  /** The npm package of a peer. snowpea has none: it is packed from this checkout. */
  release?: { name: string; version: string };
  /** The oldest Node that runs it, where that is newer than ours. */
  minimumNode?: string;
  format: Format;
  executable(nodeModules: string): string;
  /** Files for the scratch home, and variables for the cleared environment. */
  configure(model: ModelServer, project: string): { files: Record<string, string | object>; env?: object };
  interactive: string[];
  headless(prompt: string): string[];
  shellCall(command: string): NonNullable<Step['calls']>[number];
  stopDaemon?: string[];
}
