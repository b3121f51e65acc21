// Each run of /team is one file in the home, so its status outlives the daemon.
import { promises as fs } from 'node:fs';
import { join } from 'node:path';
import { SnowpeaError } from '../../../protocol/errors.ts';
import type { TeamRun } from '../../../protocol/team-runs.ts';
import type { Session } from '../../session/session.ts';
import { atomicWriter } from '../../store/document.ts';
import { newId } from '../../store/ids.ts';

/** The ids of the runs that this daemon is carrying out. */
export const liveRuns = new Set<string>();

/** Later ids sort after earlier ones. */
export const newTeamId = (): string => Date.now().toString(36) + newId('').slice(-2);

export async function runSaver({ home, log, warnOnce }: Session, run: TeamRun): Promise<() => void> {
  const write = await atomicWriter();
  return () => {
    try {
      write(join(home, 'teams', `${run.teamId}.json`), JSON.stringify(log.secrets.clean(run)));
    } catch (error) {
      warnOnce(`\`team status\` will be out of date: ${(error as Error).message}`);
    }
  };
}

/** The run with this id, else the project's latest. */
export async function findRun(home: string, workdir: string, teamId?: string): Promise<TeamRun | null> {
  const folder = join(home, 'teams');
  const names = (await fs.readdir(folder).catch(() => [])).filter((name) => name.endsWith('.json'));
  for (const name of names.sort().reverse()) {
    if (teamId !== undefined && name !== `${teamId}.json`) continue;
    const run: TeamRun | undefined = await fs
      .readFile(join(folder, name), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (!Array.isArray(run?.tasks) || (teamId === undefined && run.workdir !== workdir)) continue;
    return run.state === 'running' && !liveRuns.has(run.teamId) ? { ...run, state: 'interrupted' } : run;
  }
  if (teamId === undefined) return null;
  throw new SnowpeaError('not_found', `There is no team run ${teamId}. Leave the id out for this project's latest.`);
}
