import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createLocalBackend } from '../backends/local.ts';
import type { Check, Patient } from './check.ts';

const PATIENCE_MS = 10_000;

function program(name: string, loss: string, fix: string, locate?: (patient: Patient) => Promise<string>): Check {
  return {
    name,
    async run(patient) {
      try {
        const options = { cwd: patient.core.home, env: patient.env, timeout: PATIENCE_MS };
        const { stdout } = await promisify(execFile)((await locate?.(patient)) ?? name, ['--version'], options);
        return { status: 'ok', detail: /\d+(\.\d+)+/.exec(stdout)?.[0] ?? 'installed' };
      } catch {
        return { status: 'warn', detail: `It does not run, so ${loss} will fail.`, fix };
      }
    },
  };
}

export const programChecks: Check[] = [
  program('git', 'the git tools', 'Install git, and put it on PATH.'),
  program('bash', 'the shell tool', 'Install bash, and put it on PATH.'),
  program('ripgrep', 'grep and glob', 'Install snowpea again, with optional dependencies.', ({ env }) =>
    createLocalBackend(() => env).ripgrep(),
  ),
];
