import { literalPattern, matchLength } from './allowlist.ts';
import type { Concern, Surroundings } from './concern.ts';
import { HARMLESS_DEVICES, operandConcerns } from './operand-concerns.ts';
import { pathConcerns } from './path-concerns.ts';
import { isConfigFile } from './paths.ts';
import { escapeOptions, isDestructive, rulePrefix } from './programs.ts';
import { parseShellLine, type SimpleCommand } from './shell-line.ts';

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
  const operands = line.commands.reduce((count, { values }) => count + values.length, 0);
  const tooMuch = folders.length > MAX_FOLDERS || operands + line.redirects.length > MAX_ARGUMENTS;
  if (!line.understood || tooMuch) concerns.push(NOT_UNDERSTOOD);
  for (const target of line.computedWrites.filter((text) => isConfigFile(`/${text}`) || text.includes('.snowpea/'))) {
    concerns.push({ kind: 'config', risk: 'high', note: `this writes ${target}, which can make code run later` });
  }
  if (tooMuch) return concerns;

  for (const folder of folders) {
    for (const concern of await pathConcerns('read', folder, place)) {
      concerns.push({ ...concern, risk: 'medium', note: concern.note?.replace('reads', 'runs in') });
    }
    for (const { kind, path } of line.redirects) {
      if (!HARMLESS_DEVICES.has(path)) concerns.push(...(await pathConcerns(kind, place.resolve(path, folder), place)));
    }
    for (const command of line.commands) concerns.push(...(await operandConcerns(command, folder, place)));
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
