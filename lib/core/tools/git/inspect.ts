import { join } from 'node:path';
import type { ProcessRequest } from '../../backends/backend.ts';
import { clip } from '../bounds.ts';
import { isSecretFile } from '../secret-files.ts';
import { runCommand } from '../terminal/shell.ts';
import type { ToolContext, ToolOutcome } from '../tool.ts';
import { GIT_TIMEOUT_SECONDS, gitRecords, gitRequest, literal, pathInProject } from './git.ts';

/** These tools run unasked, so nothing in a repository's config may make git start a program. */
const SETTINGS = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'color.status=false', 'status.relativePaths=true'];
/** No index refresh, and no fetch of missing objects, which would run the remote's configured command. */
const ENVIRONMENT = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
/** Looking inside a submodule would obey its config. */
const SKIP_SUBMODULE_FILES = '--ignore-submodules=dirty';

async function readOnlyGit(context: ToolContext): Promise<(args: string[]) => ProcessRequest> {
  const [keys, [inside]] = await Promise.all([
    gitRecords(gitRequest(['config', '--list', '--name-only', '-z'], context), '\0', context),
    gitRecords(gitRequest(['rev-parse', '--is-inside-work-tree'], context), '\n', context),
  ]);
  if (inside !== 'true') throw new Error('The project is not inside the work tree of its git repository.');
  const filters = keys.filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key));
  if (filters.some((key) => /[=\ufffd]/.test(key))) {
    throw new Error('This repository has a git filter that cannot be turned off. Run git through shell.');
  }
  const flags = [...SETTINGS, ...filters.map((key) => `${key}=`)].flatMap((setting) => ['-c', setting]);
  return (args) => gitRequest([...flags, ...args], context, ENVIRONMENT);
}

export async function status(context: ToolContext): Promise<ToolOutcome> {
  const git = await readOnlyGit(context);
  const request = git(['status', '--short', '--branch', SKIP_SUBMODULE_FILES, '--', '.']);
  const outcome = await runCommand(request, GIT_TIMEOUT_SECONDS, context);
  return typeof outcome === 'string' && !outcome.includes('\n') ? `${outcome}\n[No changes.]` : outcome;
}

export async function diff(args: { staged?: boolean; path?: string }, context: ToolContext): Promise<ToolOutcome> {
  const path = pathInProject(args.path, context);
  const git = await readOnlyGit(context);
  const command = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--relative', '--submodule=short'];
  command.push(SKIP_SUBMODULE_FILES, ...(args.staged ? ['--cached'] : []));
  const changed = await gitRecords(
    git([...command, '--name-only', '--no-renames', '-z', '--', literal(path)]),
    '\0',
    context,
  );
  const approved = await context.backend.realPath(join(context.workdir, path));
  const secrets = changed.filter((name) => {
    const file = join(context.workdir, name);
    return file !== approved && isSecretFile(file);
  });
  const pathspecs = [literal(path), ...secrets.map((name) => `:(exclude,literal)${name}`)];
  const outcome = await runCommand(git([...command, '--', ...pathspecs]), GIT_TIMEOUT_SECONDS, context);
  if (typeof outcome !== 'string') return outcome;
  if (secrets.length === 0) return outcome || `[No ${args.staged ? 'staged' : 'unstaged'} changes.]`;
  return `${outcome}\n[Secret files left out; give one as path to see it: ${clip(secrets.join(', '), 100)}]`.trimStart();
}

/** Relative to the project, without what git ignores. */
export async function untrackedFiles(context: ToolContext): Promise<string[]> {
  const git = await readOnlyGit(context);
  return gitRecords(git(['ls-files', '--others', '--exclude-standard', '-z']), '\0', context);
}

export async function log(args: { count: number; path?: string }, context: ToolContext): Promise<ToolOutcome> {
  const path = pathInProject(args.path, context);
  const git = await readOnlyGit(context);
  const format = ['--no-show-signature', '--no-color', '--date=short', '--format=%h %ad %an: %s'];
  const request = git(['log', `--max-count=${Math.min(args.count, 1e6)}`, ...format, '--', literal(path)]);
  return (await runCommand(request, GIT_TIMEOUT_SECONDS, context)) || '[No commits.]';
}
