import { type Flags, usageProblem } from '../arguments.ts';
import { EXIT } from '../exit-codes.ts';
import { oneLine } from '../output.ts';
import type { Invocation, Report } from '../subcommand.ts';
import { hasTerminal, withPrompts } from './prompts.ts';
import type { Save, Section, SetupContext } from './section.ts';
import { sections } from './sections.ts';
import { hang } from './text.ts';

function hasFlags({ options = {} }: Section, flags: Flags): boolean {
  return Object.keys(options).some((spec) => {
    const name = spec.replace(/^--| .*/g, '').replace(/-(\w)/g, (_dash, letter) => letter.toUpperCase());
    return flags.isOn(name) || flags.text(name) !== undefined;
  });
}

function sectionsToAsk({ operands: [name], flags }: Invocation, flagged: Section[]): Section[] {
  const named = sections.filter((section) => section.name === name?.toLowerCase());
  if (name !== undefined && named.length === 0) {
    throw usageProblem(`setup has no section "${name}". Use one of: ${sections.map(({ name }) => name).join(', ')}.`);
  }
  const unasked = name !== undefined || flagged.length > 0 || flags.isOn('blank');
  const wanted = flags.isOn('full') ? sections : unasked ? named : sections.slice(0, 1);
  return wanted.filter((section) => !flagged.includes(section));
}

function needsTerminal(asked: Section[]): Error {
  const options = asked.flatMap(({ options = {} }) => Object.keys(options));
  const next = options.length > 0 ? `Pass the answers as flags: ${options.join(' ')}` : 'Edit settings.json instead.';
  return usageProblem(`setup has no terminal to ask questions in. ${next}`);
}

function writeDefaults({ client }: SetupContext): Save {
  return async () => {
    const { path } = await client.call('settings.writeDefaults', {});
    return { line: `Wrote the default of every unset setting to ${path}.`, json: { path } };
  };
}

/** Collects every answer first, and only then saves. */
export async function runSetup(invocation: Invocation): Promise<Report | number> {
  const { flags, workdir } = invocation;
  const flagged = sections.filter((section) => hasFlags(section, flags));
  const asked = sectionsToAsk(invocation, flagged);
  if (asked.length > 0 && !hasTerminal()) throw needsTerminal(asked);

  const context = { client: await invocation.daemon(), workdir, flags };
  const saves: Save[] = [];
  for (const section of flagged) {
    const save = await (await section.load()).fromFlags?.(context);
    if (!save) return EXIT.interrupted;
    saves.push(save);
  }
  if (asked.length > 0) {
    const answered = await withPrompts(async (prompts) => {
      prompts.say('Enter takes the answer in brackets. Nothing is saved before the last question, and Ctrl+C leaves.');
      for (const section of asked) {
        const save = await (await section.load()).ask(prompts, context);
        if (save) saves.push(save);
      }
      process.stderr.write('\n');
      return true;
    });
    if (!answered) return EXIT.interrupted;
  }
  if (flags.isOn('blank')) saves.push(writeDefaults(context));

  const json = {};
  const lines: string[] = [];
  for (const save of saves) {
    const saved = await save();
    Object.assign(json, saved.json);
    lines.push(hang(process.stdout, '', 0, oneLine(saved.line)));
  }
  return { json, prose: () => lines.join('\n') || 'Nothing was changed.' };
}
