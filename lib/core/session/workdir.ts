import { existsSync, realpathSync, statSync } from 'node:fs';
import { SnowpeaError } from '../../protocol/errors.ts';

/** Path rules, trust and listings all compare a project by its resolved path. */
export function realWorkdir(path: string): string {
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch {
    // Reported below, like a path that is a file.
  }
  throw new SnowpeaError('invalid_params', `${path} is not a directory. Create it, or choose another with --cwd.`);
}

/** For filters: the sessions of a project that is gone can still be listed and cleared. */
export function listedWorkdir(path: string | undefined): string | undefined {
  return path !== undefined && existsSync(path) ? realWorkdir(path) : path;
}
