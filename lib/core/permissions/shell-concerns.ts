import { dirname } from 'node:path';
import { literalPattern, matchLength } from './allowlist.ts';
import type { Concern, Surroundings } from './concern.ts';
import { pathConcerns } from './path-concerns.ts';
import { isConfigFile } from './paths.ts';
import { escapeOptions, isDestructive, rulePrefix } from './programs.ts';
import { parseShellLine, type SimpleCommand } from './shell-line.ts';

const HARMLESS_DEVICES = new Set(['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/stdin']);
const MAX_FOLDERS = 16;
const MAX_ARGUMENTS = 500;

const NOT_UNDERSTOOD: Concern = {
  kind: 'action',
  risk: 'medium',
  note: 'no rule can cover this line: what it runs or writes cannot be told from its text',
};

export async function shellConcerns(source: string, cwd: string, place: Surroundings): Promise<Concern[]> {
  const line = parseShellLine(source);
  const concerns = line.commands.map(commandConcern);

  // Any `cd` may fail or be skipped, so a path is judged from every folder that the line could be in.
  let folders = [cwd];
  for (const target of line.directories) {
    const reached = folders.map((folder) => place.resolve(target, folder));
    folders = [...new Set([...folders, ...reached])].slice(0, MAX_FOLDERS + 1);
  }
  const operands = new Map(
    line.commands.flatMap((command) => command.values.slice(1).map((value) => [pathIn(value), command] as const)),
  );
  const tooMuch = folders.length > MAX_FOLDERS || operands.size + line.redirects.length > MAX_ARGUMENTS;
  if (!line.understood || tooMuch) concerns.push(NOT_UNDERSTOOD);
  if (tooMuch) return concerns;

  for (const folder of folders) {
    for (const concern of await pathConcerns('read', folder, place)) {
      concerns.push({ ...concern, risk: 'medium', note: concern.note?.replace('reads', 'runs in') });
    }
    for (const { kind, path } of line.redirects) {
      if (!HARMLESS_DEVICES.has(path)) concerns.push(...(await pathConcerns(kind, place.resolve(path, folder), place)));
    }
    for (const [operand, command] of operands) {
      if (operand) concerns.push(...(await operandConcerns(place.resolve(operand, folder), command, place)));
    }
  }
  return concerns;
}

function commandConcern(command: SimpleCommand): Concern {
  const text = command.words.join(' ');
  const prefix = rulePrefix(command)?.join(' ');
  const programLength = command.words[0]?.length ?? 0;
  const escapes = escapeOptions(command);
  return {
    kind: 'action',
    risk: isDestructive(command) ? 'high' : 'medium',
    remedy: {
      rule: { target: 'shell', pattern: `^${literalPattern(prefix ?? text)}${prefix ? '( .*)?' : ''}$` },
      label: prefix ? `${prefix} *` : text,
      // A rule for `ls` is not one for `lsof`, and one for `git log` is not one for `git log --output=…`.
      liftedBy: (rule) =>
        rule.target === 'shell' &&
        matchLength(rule, text) >= programLength &&
        escapes.every((option) => rule.pattern.includes(literalPattern(option))),
    },
  };
}

/** The path that an argument may name; undefined for what cannot be one. */
function pathIn(argument: string): string | undefined {
  const value = argument.replace(/^--?[\w-]+=/, '').replace(/^\$(HOME\b|\{HOME\})/, '~');
  const possible = value.length <= 1024 && !/^-|[\0\n]/.test(value) && !/[^/]{256}/.test(value);
  return possible && !HARMLESS_DEVICES.has(value) ? value : undefined;
}

/** A rule for `cat` is not leave to read keys, nor anything outside the project. */
async function operandConcerns(path: string, command: SimpleCommand, place: Surroundings): Promise<Concern[]> {
  // A search pattern such as `/api/users` only looks like a path.
  const exists = (candidate: string): Promise<unknown> => place.backend.stat(candidate).catch(() => undefined);
  const parent = dirname(path);
  if (!(await exists(path)) && (parent === dirname(parent) || !(await exists(parent)))) return [];
  if (isConfigFile(path)) {
    return [{ kind: 'secret', risk: 'high', note: `this touches ${path}, which can make code run later` }];
  }
  const destructive = isDestructive(command);
  const verb = ['rm', 'rmdir'].includes(command.values[0] ?? '') ? 'deletes' : 'touches';
  return (await pathConcerns('read', path, place)).map((concern) => ({
    ...concern,
    risk: destructive ? 'high' : concern.risk,
    note: concern.note?.replace('reads', verb),
  }));
}
