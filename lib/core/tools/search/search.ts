import { basename, dirname, join } from 'node:path';
import { clip, contentBudget, linesThatFit } from '../bounds.ts';
import { readRecords } from '../capture.ts';
import { locate } from '../paths.ts';
import { isSecretFile } from '../secret-files.ts';
import type { ToolContext, ToolOutcome } from '../tool.ts';
import { type PathFilter, pathFilter } from './path-filter.ts';
import { ripgrepCommand } from './ripgrep.ts';

/** Up to this many results are gathered on all cores and then sorted. No more could fit a result. */
const GATHERED = 3000;
const MATCH_CHARS = 300;
/** Far more than is shown, so that a key at the cut is masked whole. */
const COLUMNS_READ = 4096;

interface Hit {
  /** Relative to the searched folder. */
  path: string;
  /** `line:text`, for a match. */
  match?: string;
}

interface Search {
  folder: string;
  flags: string[];
  target: string;
  separator: string;
  limit: number;
  parse(record: string): Hit | undefined;
  show(hit: Hit): string;
  nothingFound: string;
}

export async function glob(
  args: { pattern: string; path?: string; limit: number },
  context: ToolContext,
): Promise<ToolOutcome> {
  const folder = await locate(args.path, context);
  if (folder.kind !== 'directory') throw new Error(`${folder.name} is a file. path must be a folder.`);
  const filter = pathFilter(args.pattern, folder.path, context.workdir);
  return search(context, {
    folder: folder.path,
    flags: ['--files', ...filter.flags],
    target: await startOf(filter, folder.path, context),
    separator: '\0',
    limit: args.limit,
    parse: (record) => (filter.matches(record.slice(2)) ? { path: record.slice(2) } : undefined),
    show: ({ path }) => join(folder.name, path),
    nothingFound: '[No files match. Ignored folders are searched only when given as path.]',
  });
}

interface GrepArguments {
  pattern: string;
  path?: string;
  glob?: string;
  ignoreCase?: boolean;
  limit: number;
}

export async function grep(args: GrepArguments, context: ToolContext): Promise<ToolOutcome> {
  const target = await locate(args.path, context);
  const oneFile = target.kind === 'file';
  const filter = args.glob && !oneFile ? pathFilter(args.glob, target.path, context.workdir) : undefined;
  // Nothing is said about matches in secret files: that alone would give their content away, guess by guess.
  const mayShow = (path: string): boolean =>
    oneFile || ((filter?.matches(path) ?? true) && !isSecretFile(`${target.path}/${path}`));
  let last = { path: '', shown: false };
  return search(context, {
    folder: oneFile ? dirname(target.path) : target.path,
    flags: [
      '--line-number',
      '--with-filename',
      '--crlf',
      '--engine=auto',
      `--max-columns=${COLUMNS_READ}`,
      '--max-columns-preview',
      args.ignoreCase ? '--ignore-case' : '--case-sensitive',
      ...(oneFile ? ['--text'] : []),
      ...(filter?.flags ?? []),
      `--regexp=${args.pattern}`,
    ],
    target: oneFile ? `./${basename(target.path)}` : await startOf(filter, target.path, context),
    separator: '\n',
    limit: args.limit,
    parse(record) {
      const end = record.indexOf('\0');
      if (end < 0 || !record.startsWith('./')) return undefined;
      const path = record.slice(2, end);
      if (path !== last.path) last = { path, shown: mayShow(path) };
      return last.shown ? { path, match: record.slice(end + 1) } : undefined;
    },
    show: ({ path, match = '' }) =>
      `${oneFile ? target.name : join(target.name, path)}:${clip(context.mask(match.replace(/\r$/, '')), MATCH_CHARS)}`,
    nothingFound: oneFile
      ? '[No matches.]'
      : '[No matches. Ignored and secret files are searched only when given as path.]',
  });
}

/** Walks only the folder that the pattern names, unless a link leads there: ripgrep would follow that one. */
async function startOf(filter: PathFilter | undefined, folder: string, { backend }: ToolContext): Promise<string> {
  if (!filter?.base) return '.';
  const start = join(folder, filter.base);
  const usable = (await backend.stat(start))?.kind === 'directory' && (await backend.realPath(start)) === start;
  return usable ? `./${filter.base}` : '.';
}

async function search(context: ToolContext, job: Search): Promise<ToolOutcome> {
  const { backend, signal } = context;
  const command = await ripgrepCommand(backend, job.folder);
  const limit = Math.min(job.limit, GATHERED);

  async function gather(flags: string[], most: number): Promise<Hit[]> {
    const hits: Hit[] = [];
    const request = { command: [...command, ...flags, ...job.flags, '--', job.target], cwd: job.folder };
    const take = (record: string): boolean => {
      const hit = job.parse(record);
      return !hit || hits.push(hit) <= most;
    };
    const { code, errors } = await readRecords(backend, request, job.separator, take, signal);
    if (code === 2 && errors && hits.length === 0) {
      throw new Error(clip(errors.replace(/^rg: /, ''), contentBudget(context.maxOutputChars)));
    }
    return hits;
  }

  let hits = await gather([], GATHERED);
  const complete = hits.length <= GATHERED;
  // Which results came first was chance. They are dense, so a search in order reaches the limit soon.
  if (!complete && !signal.aborted) hits = await gather(['--sort=path'], limit);
  const lines = linesThatFit(inPathOrder(hits).slice(0, limit).map(job.show), context.maxOutputChars);
  if (lines.length < hits.length) {
    const advice = lines.length < job.limit ? 'Narrow the search.' : 'Narrow the search or raise limit.';
    lines.push(`[First ${lines.length} of ${complete ? hits.length : `more than ${GATHERED}`}. ${advice}]`);
  }
  const output = lines.join('\n');
  return signal.aborted ? { output, error: 'Interrupted.' } : output || job.nothingFound;
}

/** Name by name, as ripgrep sorts. The matches of one file keep their order. */
function inPathOrder(hits: Hit[]): Hit[] {
  return hits
    .map((hit) => ({ hit, key: hit.path.replaceAll('/', '\0') }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ hit }) => hit);
}
