import { SnowpeaError } from '../../../protocol/errors.ts';
import { createLocalBackend } from '../../backends/local.ts';
import type { Place } from '../../commands/command.ts';
import { readRecords } from '../../tools/capture.ts';
import { type GitOrigin, spellOrigin, withoutPassword } from './origin.ts';

/** Work that may fetch, and that ends when nobody waits for it. */
export interface Errand extends Place {
  signal: AbortSignal;
}

const FETCH_LIMIT_MS = 300_000;
/** Set inside a git hook, these would point every command at the user's own repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE)$/;

/** Puts one commit's files into the empty `folder`. No hook runs, and no submodule is fetched. */
export async function checkOut(origin: GitOrigin, folder: string, { env: clientEnv, signal }: Errand): Promise<void> {
  const inherited = Object.fromEntries(Object.entries(clientEnv).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
  const backend = createLocalBackend(() => inherited);
  const env = { GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file', GIT_LFS_SKIP_SMUDGE: '1' };
  const limit = AbortSignal.timeout(FETCH_LIMIT_MS);
  const deadline = AbortSignal.any([signal, limit]);
  const steps = [
    ['init', '--quiet', '--template='],
    ['fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', origin.url, origin.ref ?? 'HEAD'],
    ['checkout', '--quiet', '--detach', 'FETCH_HEAD'],
  ];
  for (const step of steps) {
    const command = [
      'git',
      '-c',
      'core.hooksPath=/dev/null',
      '-c',
      'core.fsmonitor=false',
      '-c',
      'maintenance.auto=false',
      ...step,
    ];
    const { code, errors } = await readRecords(backend, { command, cwd: folder, env }, '\n', () => true, deadline);
    signal.throwIfAborted();
    if (code === 0) continue;
    const cause = limit.aborted
      ? 'it took over five minutes'
      : (/^fatal: (.*)/m.exec(errors)?.[1] ?? errors.split('\n')[0]);
    const message = `Could not fetch ${spellOrigin(origin)}: ${cause?.replace(/\.$/, '')}. Check the address and your access to it.`;
    throw new SnowpeaError('not_found', withoutPassword(message));
  }
}
