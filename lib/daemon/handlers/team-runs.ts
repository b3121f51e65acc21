import { realWorkdir } from '../../core/session/workdir.ts';
import type { Handlers } from '../dispatch.ts';

export const teamRunHandlers = {
  async 'team.status'({ workdir, teamId }, { daemon: { core } }) {
    const { findRun } = await import('../../core/workflows/team/records.ts');
    return findRun(core.home, realWorkdir(workdir), teamId);
  },
} satisfies Partial<Handlers>;
