import { existsSync } from 'node:fs';
import type { Finding } from '../../protocol/doctor.ts';
import { describeFailure } from '../../protocol/errors.ts';
import { configuredKeys } from '../providers/selection.ts';
import { realWorkdir } from '../session/workdir.ts';
import { Secrets } from '../settings/secrets.ts';
import type { Check, Patient, Verdict } from './check.ts';
import { checks } from './registry.ts';

class BrokenSettings extends Error {}

async function runCheck({ name, run }: Check, patient: Patient): Promise<Finding[]> {
  try {
    const verdict = await run(patient);
    return verdict ? [{ name, ...verdict }] : [];
  } catch (error) {
    if (error instanceof BrokenSettings) return [{ name, status: 'skipped', detail: 'Needs valid settings.' }];
    return [{ name, status: 'warn', detail: describeFailure(error).message }];
  }
}

export async function examine(visit: Omit<Patient, 'settings'>): Promise<Finding[]> {
  const store = visit.core.settings;
  const secrets = new Secrets();
  const patient: Patient = {
    ...visit,
    settings() {
      throw new BrokenSettings();
    },
  };
  let verdict: Verdict;
  try {
    patient.workdir = realWorkdir(visit.workdir);
    const settings = store.effective(patient.workdir);
    secrets.add([...configuredKeys(settings, visit.env), ...store.logins.tokens()]);
    patient.settings = () => settings;
    const { path } = store.global;
    verdict = { status: 'ok', detail: existsSync(path) ? path : 'No file yet, so the defaults apply.' };
  } catch (error) {
    verdict = { status: 'fail', detail: describeFailure(error).message };
  }
  const findings = await Promise.all(checks.map((check) => runCheck(check, patient)));
  return secrets.clean([{ name: 'settings', ...verdict }, ...findings.flat()]);
}
