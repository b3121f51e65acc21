import * as z from 'zod/mini';
import { returns } from './method.ts';

/** One row of `snowpea doctor`. */
export interface Finding {
  name: string;
  /** `fail` means that no turn could run; `warn`, that something less is missing. */
  status: 'ok' | 'warn' | 'fail' | 'skipped';
  detail: string;
  /** Left out when `detail` already says what to do. */
  fix?: string;
}

export const doctorMethods = {
  /** Only with `check` is a request made that costs money. */
  'doctor.examine': returns<Finding[]>()(z.object({ workdir: z.string(), check: z.boolean() })),
};
