import * as z from 'zod/mini';
import { returns } from './method.ts';

export const projectMethods = {
  /**
   * Activates the project's own settings as they stand now, and returns the lines that became active.
   * With `only` (lines from `OpenedSession.untrusted`), whatever changed since they were shown stays inactive.
   */
  'project.trust': returns<{ trusted: string[] }>()(
    z.object({ workdir: z.string(), only: z.optional(z.array(z.string())) }),
  ),
  'project.distrust': returns()(z.object({ workdir: z.string() })),
  /** Paths under `workdir` that match `query` fuzzily, best first; what git ignores is left out. */
  'project.findFiles': returns<string[]>()(z.object({ workdir: z.string(), query: z.string(), limit: z.int() })),
};
