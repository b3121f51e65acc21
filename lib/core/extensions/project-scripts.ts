// The scripts of a project that a hook's or a server's command names.
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { isInside } from '../permissions/paths.ts';

const SCRIPT = /\.(sh|bash|zsh|fish|ps1|py|[cm]?[jt]sx?|rb|pl|php|lua|jar|go)$/i;
const INTERPRETER = /(^|\/)((ba|z|da)?sh|source|node|bun|tsx|python[\d.]*|ruby|perl|php)$/;
const PROJECT_FOLDER = /"?\$\{?(CLAUDE_PROJECT_DIR|PWD)(:-[^}]*)?\}?"?|"?\$\(git rev-parse --show-toplevel\)"?/g;
const MOVES_ELSEWHERE = /(?:^|[\s;&(])(?:cd|--cwd|--directory)[ =]+["']?[/~$]/;
const MAX_SCRIPT_BYTES = 8 * 1024 * 1024;

const digests = new Map<string, { stamp: string; digest: string }>();

interface Invocation {
  command: string;
  args?: string[];
  cwd?: string;
}

interface Script {
  word: string;
  path: string;
  /** False for a program whose name the word only happens to be. */
  meant: boolean;
}

/** A command is usually a script of the project, and a change to that is a change to the command. */
export const scriptDigests = (invocation: Invocation, workdir: string): string[] =>
  scriptsOf(invocation, workdir).map(({ path }) => digestOf(path));

/** A script that is whatever the open project has under that name. */
export function borrowedScript(invocation: Invocation, workdir: string): string | undefined {
  const moved = MOVES_ELSEWHERE.test(partsOf(invocation).join(' '));
  const isRelative = (word: string): boolean => !isAbsolute(word) && !/[\s$~]/.test(word);
  return scriptsOf(invocation, workdir).find(
    ({ word, meant }) => meant && isRelative(word) && (!moved || word.startsWith('./')),
  )?.word;
}

const here = (text: string): string => text.replace(PROJECT_FOLDER, '.');
const partsOf = ({ command, args = [] }: Invocation): string[] => [command, ...args].map(here);

function scriptsOf(invocation: Invocation, workdir: string): Script[] {
  const parts = partsOf(invocation);
  const line = parts.join(' ');
  const quoted = Array.from(line.matchAll(/"([^"]+)"|'([^']+)'/g), (match) => match[1] ?? match[2] ?? '');
  const words = line
    .replace(/>+\s*\S+/g, '')
    .replace(/["']/g, '')
    .split(/[\s;&|()<=`]+/);
  const after = (before: RegExp): string[] => words.filter((_, index) => before.test(words[index - 1] ?? ''));
  const interpreted = after(INTERPRETER);
  const start = resolve(workdir, here(invocation.cwd ?? '.'));
  const folders = [start, ...after(/^cd$/).map((folder) => resolve(start, folder))];
  return [...new Set([...words, ...quoted, ...parts])].flatMap((word) =>
    folders.flatMap((folder) => {
      const path = resolve(folder, word);
      const isCode = SCRIPT.test(word) || interpreted.includes(word);
      // Node finds `hook.js` for `hook`.
      const files = interpreted.includes(word) ? [path, `${path}.js`] : [path];
      const meant = isCode || word.includes('/');
      return files
        .filter((file) => isInside(workdir, file) && isScript(file, isCode))
        .map((path) => ({ word, path, meant }));
    }),
  );
}

function isScript(path: string, isCode: boolean): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return !!stats?.isFile() && (isCode || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

function digestOf(path: string): string {
  try {
    const { ino, size, ctimeMs, mtimeMs } = statSync(path);
    if (size > MAX_SCRIPT_BYTES) return `${size} ${mtimeMs}`;
    const stamp = `${ino} ${size} ${ctimeMs}`;
    const known = digests.get(path);
    if (known?.stamp === stamp) return known.digest;
    const digest = process
      .getBuiltinModule('node:crypto')
      .createHash('sha256')
      .update(readFileSync(path))
      .digest('hex');
    digests.set(path, { stamp, digest });
    return digest;
  } catch {
    return 'unreadable';
  }
}
