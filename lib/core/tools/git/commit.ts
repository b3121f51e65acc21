import { join } from 'node:path';
import { clip } from '../bounds.ts';
import { isSecretFile } from '../secret-files.ts';
import { runCommand } from '../terminal/shell.ts';
import type { ToolContext, ToolOutcome } from '../tool.ts';
import { gitRecords, gitRequest, literal, pathInProject } from './git.ts';

/** Hooks may run a whole test suite. */
const COMMIT_TIMEOUT_SECONDS = 600;

export async function commit(args: { message: string; paths?: string[] }, context: ToolContext): Promise<ToolOutcome> {
  const paths = (args.paths ?? []).map((path) => pathInProject(path, context));
  const pathspecs = paths.map(literal);
  const list = gitRequest(['ls-files', '--others', '--exclude-standard', '-z', '--', ...pathspecs], context);
  const untracked = paths.length > 0 ? await gitRecords(list, '\0', context) : [];
  const secrets = new Set(
    untracked.filter((path) => !paths.includes(path) && isSecretFile(join(context.workdir, path))),
  );
  const added = untracked.filter((path) => !secrets.has(path));

  // git commits only paths that it knows. Announcing new ones stages no content, and is undone on failure.
  await onFiles(['add', '--intent-to-add'], added, context);
  const request = { ...gitRequest(['commit', '--file=-', '--', ...pathspecs], context), input: args.message };
  const outcome = await runCommand(request, COMMIT_TIMEOUT_SECONDS, context);
  if (typeof outcome !== 'string') {
    await onFiles(['reset', '--quiet'], added, { ...context, signal: new AbortController().signal }).catch(() => {});
    return outcome;
  }
  if (secrets.size === 0) return outcome;
  return `${outcome}\n[New secret files left out; name one in paths to commit it: ${clip([...secrets].join(', '), 100)}]`;
}

async function onFiles(args: string[], files: string[], context: ToolContext): Promise<void> {
  if (files.length === 0) return;
  const request = gitRequest([...args, '--pathspec-from-file=-', '--pathspec-file-nul'], context);
  await gitRecords({ ...request, input: files.map(literal).join('\0') }, '\n', context);
}
