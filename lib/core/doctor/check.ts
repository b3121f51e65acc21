import type { Finding } from '../../protocol/doctor.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Core } from '../core.ts';
import type { WithLogins } from '../providers/selection.ts';
import type { Settings } from '../settings/schema.ts';

export interface Patient {
  core: Core;
  workdir: string;
  env: Environment;
  /** Whether a request that costs money may be made. */
  check: boolean;
  /** The project's effective settings. When they are broken this throws, and the check is reported as skipped. */
  settings(): Settings & WithLogins;
}

export type Verdict = Omit<Finding, 'name'>;

/** One row of `snowpea doctor`. */
export interface Check {
  name: string;
  /** Undefined when the row does not apply. */
  run(patient: Patient): Verdict | undefined | Promise<Verdict | undefined>;
}
