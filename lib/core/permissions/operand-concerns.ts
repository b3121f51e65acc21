// A rule for `cat` is no leave to read keys, and one for `cp` none to write outside the project.
import { isAbsolute, join, sep } from 'node:path';
import { readRecords } from '../tools/capture.ts';
import { ripgrepCommand } from '../tools/search/ripgrep.ts';
import { isSecretFile } from '../tools/secret-files.ts';
import type { Concern, Surroundings } from './concern.ts';
import { pathConcerns } from './path-concerns.ts';
import { isDestructive, onlyReads, readsWholeFolders } from './programs.ts';
import type { SimpleCommand } from './shell-line.ts';

export const HARMLESS_DEVICES = new Set(['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/stdin']);

/** Judges every argument that may be a path, for a command that runs in `folder`. */
export async function operandConcerns(command: SimpleCommand, folder: string, place: Surroundings): Promise<Concern[]> {
  const access = onlyReads(command) ? 'read' : 'write';
  const verb = ['rm', 'rmdir'].includes(command.values[0] ?? '') ? 'deletes' : 'touches';
  const concerns: Concern[] = [];
  const named: { path: string; isFolder: boolean }[] = [];
  for (const operand of new Set(command.values.slice(1).flatMap(pathIn))) {
    const path = place.resolve(operand, folder);
    const stat = (at: string): ReturnType<Surroundings['backend']['stat']> =>
      place.backend.stat(at).catch(() => undefined);
    // A search pattern or message such as `/api/users` only looks like a path.
    const imaginary = isAbsolute(operand) && !(await stat(path.split(sep, 2).join(sep) || sep));
    if (imaginary && command.values[0] !== 'mkdir') continue;
    const info = await stat(path);
    if (info) named.push({ path, isFolder: info.kind === 'directory' });
    for (const concern of await pathConcerns(access, path, place)) {
      concerns.push({
        ...concern,
        // Auto mode leaves alone what a program does itself.
        kind: concern.kind === 'config' ? 'secret' : concern.kind,
        risk: isDestructive(command) || concern.kind !== 'outside' ? concern.risk : 'medium',
        note: concern.note?.replace(/reads|writes/, verb),
      });
    }
  }
  if (concerns.length > 0 || !readsWholeFolders(command)) return concerns;
  // The pattern may happen to name a file too, so only a folder shows that the current one is not searched.
  const folders = named.filter(({ isFolder }) => isFolder).map(({ path }) => path);
  for (const searched of folders.length > 0 ? folders : [folder]) {
    const secret = await firstSecretUnder(searched, place);
    if (secret) return [{ kind: 'secret', risk: 'high', note: `this searches ${secret}, which may hold secrets` }];
  }
  return [];
}

/** The path that an argument, or the value attached to an option, may name. */
function pathIn(argument: string): string[] {
  const value = argument.replace(/^(--?[\w-]+=|-[a-z]+(?=[./~]))/i, '').replace(/^\$(HOME\b|\{HOME\})/, '~');
  const possible =
    value.length <= 1024 && !/^-|[\0\n]/.test(value) && Buffer.byteLength(value.replace(/.*\//, '')) < 256;
  return value && possible && !HARMLESS_DEVICES.has(value) ? [value] : [];
}

async function firstSecretUnder(folder: string, { backend }: Surroundings): Promise<string | undefined> {
  // Packages ship sample keys of their own.
  const command = [...(await ripgrepCommand(backend, folder)), '--files', '--no-ignore', '--glob=!node_modules'];
  let secret: string | undefined;
  await readRecords(backend, { command, cwd: folder }, '\0', (name) => {
    if (isSecretFile(join(folder, name))) secret = join(folder, name);
    return secret === undefined;
  });
  return secret;
}
