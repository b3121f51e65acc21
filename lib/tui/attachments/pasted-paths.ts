import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expandTilde } from '../../protocol/home.ts';

/** A bare name is more likely a word that happens to be a file. */
const PATH_START = /^['"]?(\/|~\/|\.\.?[/\\]|file:\/\/|[a-z]:[/\\]|\\\\)/i;
const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^ \t\r\n])+/gs;
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
/** More than this is a listing, not a drop. */
const MAX_CHARS = 20_000;
const MAX_PIECES = 100;

export interface Surroundings {
  workdir: string;
  isFile(path: string): boolean;
  /** For `/attach`, where a bare name is a path too. */
  anyName?: boolean;
}

/** As a POSIX shell reads one word. */
const unquote = (word: string): string =>
  word.replace(QUOTING, (_all, single, double, escaped) => single ?? double?.replace(/\\([\\"$`])/g, '$1') ?? escaped);

function absolute(written: string, workdir: string): string | undefined {
  try {
    // File managers leave `#` and `?` in a name as they are.
    if (/^file:/i.test(written)) return fileURLToPath(written.replace(/[#?]/g, encodeURIComponent));
    return resolve(workdir, expandTilde(written, process.env));
  } catch {
    return undefined;
  }
}

/** The files that `text` names, in the forms that terminals paste and drop them. Undefined unless it is nothing else. */
export function pastedPaths(text: string, { workdir, isFile, anyName }: Surroundings): string[] | undefined {
  const pasted = text.trim();
  const startsPath = (piece: string): boolean => anyName === true || PATH_START.test(piece);
  if (!pasted || pasted.length > MAX_CHARS || !startsPath(pasted)) return undefined;

  const fileFor = (piece: string): string | undefined =>
    [piece, unquote(piece), piece.replace(/^(['"])(.*)\1$/s, '$2')]
      .map((written) => absolute(written, workdir))
      .find((path) => path !== undefined && isFile(path));

  // The whole of it, then a path to a line, shell words, and bare spaces with a new path wherever one starts.
  const readings = [
    [pasted],
    pasted.split(/[\r\n]+/).map((line) => line.trim()),
    pasted.match(WORD) ?? [],
    pasted.split(/(?<![\\ \t\r\n])[ \t\r\n]+(?=['"]?(?:\/|~\/|\.\.?\/|file:\/\/|[a-z]:\\))/i),
  ];
  for (const pieces of readings) {
    if (pieces.length > MAX_PIECES || !pieces.every(startsPath)) continue;
    const paths = pieces.map(fileFor);
    if (paths.every((path) => path !== undefined)) return [...new Set(paths)];
  }
  return undefined;
}
