import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { expandTilde } from '../../../protocol/home.ts';
import type { Place } from '../../commands/command.ts';

/** Where a plugin or a marketplace comes from. */
export type Origin = { folder: string } | GitOrigin;

export interface GitOrigin {
  url: string;
  /** A branch, tag or commit. */
  ref?: string;
}

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/(?![^/]*@-|-)|\w[\w.-]*@\w[\w.-]*:(?!-))[^\0-\x1f]+$/i;
const GITHUB_REPOSITORY = /^\w[\w.-]*\/[\w.-]+$/;

/** Nothing that passes can be read by git as an option, or name a transport that runs a command. */
export function gitOrigin(url: string, ref?: string): GitOrigin {
  if (!GIT_URL.test(url)) {
    throw new SnowpeaError(
      'invalid_params',
      `${withoutPassword(url)} is not a git URL. Use https://, ssh://, git@host: or file://.`,
    );
  }
  if (ref && !/^\w[\w./+@-]*$/.test(ref))
    throw new SnowpeaError('invalid_params', `${ref} is not a branch, tag or commit.`);
  return { url, ref: ref || undefined };
}

export function gitHubOrigin(repository: string, ref?: string): GitOrigin {
  return gitOrigin(
    GITHUB_REPOSITORY.test(repository) ? `https://github.com/${repository.replace(/\.git$/, '')}.git` : repository,
    ref,
  );
}

/** A path, or a URL or `github:owner/repo` with an optional `#ref`. Undefined for anything else. */
export function parseOrigin(written: string, { workdir, env }: Place): Origin | undefined {
  const folder = resolve(workdir, expandTilde(written, env));
  if (/^(\.{0,2}[/\\]|\.{1,2}$|~|[a-z]:\\)/i.test(written)) {
    if (existsSync(folder)) return { folder };
    throw new SnowpeaError('not_found', `There is no folder ${folder}. Check the path.`);
  }
  // Never taken as the folder: a repository could ship one under the name of a well-known plugin.
  if (!/[:@]/.test(written) && existsSync(folder)) {
    const choice = `Write ./${written} for that; otherwise <plugin>@<marketplace>, or github:<owner>/<repo>.`;
    throw new SnowpeaError('invalid_params', `${written} is also a folder here. ${choice}`);
  }
  const [location = '', ref] = written.split('#');
  if (location.startsWith('github:')) return gitHubOrigin(location.slice('github:'.length), ref);
  return location.includes(':') ? gitOrigin(location.replace(/^git\+/, ''), ref) : undefined;
}

export const spellOrigin = (origin: Origin): string =>
  'folder' in origin ? origin.folder : `${origin.url}${origin.ref ? `#${origin.ref}` : ''}`;

export const isLocal = (origin: Origin): boolean => 'folder' in origin || /^file:/i.test(origin.url);

export const withoutPassword = (text: string): string =>
  text.replace(/(https?:\/\/)[^/\s]*@/gi, '$1').replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');
