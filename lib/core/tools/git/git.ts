import { isAbsolute } from 'node:path';
import type { ProcessRequest } from '../../backends/backend.ts';
import { readRecords } from '../capture.ts';
import { projectPath } from '../paths.ts';
import type { ToolContext } from '../tool.ts';

export const GIT_TIMEOUT_SECONDS = 120;

export function gitRequest(args: string[], context: ToolContext, env?: Record<string, string>): ProcessRequest {
  return {
    command: ['git', '--no-pager', '-c', 'core.quotePath=false', ...args],
    cwd: context.workdir,
    env: { GIT_LITERAL_PATHSPECS: '0', GIT_ICASE_PATHSPECS: '0', ...env },
  };
}

/** The records that a git command prints. */
export async function gitRecords(request: ProcessRequest, separator: string, context: ToolContext): Promise<string[]> {
  const records: string[] = [];
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(GIT_TIMEOUT_SECONDS * 1000)]);
  const { code, errors } = await readRecords(
    context.backend,
    request,
    separator,
    (record) => records.push(record) > 0,
    signal,
  );
  signal.throwIfAborted();
  if (code !== 0) throw new Error(errors.split('\n')[0]?.replace(/^fatal: /, 'git: ') || 'git failed.');
  return records;
}

/** A path from the model, relative to the project, which it may not leave. */
export function pathInProject(written: string | undefined, context: ToolContext): string {
  const path = projectPath(context.workdir, context.resolve(written || '.'));
  if (isAbsolute(path)) throw new Error(`${path} is outside the project. The git tools work only inside it.`);
  return path;
}

/** Without wildcards or other pathspec magic. */
export const literal = (path: string): string => `:(literal)${path}`;
