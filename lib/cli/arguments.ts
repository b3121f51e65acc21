import { resolve } from 'node:path';
import { type CAC, type Command, cac } from 'cac';
import { SnowpeaError } from '../protocol/errors.ts';
import { expandTilde } from '../protocol/home.ts';
import type { OptionTable, Subcommand } from './subcommand.ts';

/** Flags by camel-cased name: text for those that take a value. */
export class Flags {
  private readonly values: Record<string, unknown>;

  constructor(values: Record<string, unknown>) {
    this.values = values;
  }

  text(name: string): string | undefined {
    const value = [this.values[name]].flat().at(-1);
    return typeof value === 'string' ? unmark(value) : undefined;
  }

  /** Every value of a flag that may be repeated. */
  texts(name: string): string[] {
    return [this.values[name]].flat().flatMap((value) => (typeof value === 'string' ? unmark(value) : []));
  }

  path(name: string): string | undefined {
    return this.paths(name).at(-1);
  }

  /** Every value of a flag that may be repeated. */
  paths(name: string): string[] {
    return [this.values[name] ?? []].flat().map((value) => resolve(expandTilde(unmark(String(value)), process.env)));
  }

  /** For `--no-x`, ask for `x`. */
  isOn(name: string): boolean {
    return [this.values[name]].flat().at(-1) === true;
  }
}

export interface Parsed {
  /** Undefined when help was asked for, and has been printed. */
  command: Subcommand | undefined;
  operands: string[];
  flags: Flags;
}

/** No argument can hold a NUL, so it marks text that cac must not read as a number or a flag. */
const MARK = '\0';
const unmark = (value: string): string => value.replaceAll(MARK, '');

const COMMON_OPTIONS: OptionTable = {
  '--json': 'print JSON instead of prose',
  '--home <dir>': 'override SNOWPEA_HOME for this invocation',
  '--cwd <dir>': 'working directory',
  '--version': 'print the version and exit',
};

export const usageProblem = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);

/** `commands` includes one with an empty name, for a line that names none. */
export function parseArguments(args: string[], commands: Subcommand[]): Parsed {
  const { words, flags } = separate(args, [COMMON_OPTIONS, ...commands.map(({ options = {} }) => options)]);
  const named = commands.filter(({ name }) => name && name === words.slice(0, name.split(' ').length).join(' '));
  const command = named.sort((a, b) => b.name.length - a.name.length)[0] ?? commands.find(({ name }) => !name);
  const group = commands.filter(({ name }) => words[0] !== undefined && name.startsWith(`${words[0]} `));
  const wantsHelp = flags.includes('--help') || flags.includes('-h') || (words[0] === 'help' && words.length === 1);

  const cli = cac('snowpea').option('-h, --help', 'show this help');
  addOptions(cli, COMMON_OPTIONS);
  if (wantsHelp) {
    printHelp(cli, command?.name ? [command] : group.length > 0 ? group : commands);
    return { command: undefined, operands: [], flags: new Flags({}) };
  }
  if (!command || (!command.name && words.length > 0)) throw unknownCommand(words, group);

  const operands = words.slice(command.name ? command.name.split(' ').length : 0);
  register(cli, command).action(() => {});
  try {
    cli.parse(['', '', ...(command.name ? [command.name] : []), ...operands.map((word) => MARK + word), ...flags]);
  } catch (error) {
    throw usageProblem(`${unmark((error as Error).message)}. See \`${`snowpea ${command.name}`.trim()} --help\`.`);
  }
  return { command, operands, flags: new Flags(cli.options) };
}

/** Binds each value to its flag, since cac turns `007` into 7 and takes `- fix this` for a flag. */
function separate(args: string[], tables: OptionTable[]): { words: string[]; flags: string[] } {
  const specs = tables.flatMap(Object.keys);
  const namesOf = (spec: string): string[] => spec.match(/(?<![\w<-])--?[\w-]+/g) ?? [];
  const known = new Set(specs.flatMap(namesOf));
  const takesValue = new Set(specs.filter((spec) => spec.includes('<')).flatMap(namesOf));
  const words: string[] = [];
  const flags: string[] = [];
  const rest = [...args];
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    const [, name = '', inline] = /^(--?[^=]+)(?:=(.*))?$/s.exec(argument) ?? [];
    if (argument === '--') words.push(...rest.splice(0));
    else if (!name) words.push(argument);
    else if (!takesValue.has(name)) flags.push(argument);
    else {
      const value = inline ?? (known.has(rest[0] ?? '') ? undefined : rest.shift());
      if (value === undefined) throw usageProblem(`${name} needs a value. See \`snowpea --help\`.`);
      flags.push(`${name}=${MARK}${value}`);
    }
  }
  return { words, flags };
}

function addOptions(target: CAC | Command, options: OptionTable): void {
  for (const [spec, description] of Object.entries(options)) target.option(spec, description);
}

function register(cli: CAC, { name, operands = '', summary, options = {} }: Subcommand): Command {
  const command = cli.command(`${name} ${operands}`.trim(), summary);
  addOptions(command, options);
  return command;
}

function printHelp(cli: CAC, commands: Subcommand[]): void {
  const registered = commands.map((command) => register(cli, command));
  const main = registered.find(({ name }) => !name)?.usage('[command] [options]');
  cli.globalCommand.helpCallback = (sections) =>
    sections
      .filter(({ title }) => title && !title.startsWith('For more info'))
      .map((section) => ({ ...section, body: section.body.replace(/ (\(default: true\))?$/gm, '') }));
  const only = registered.length === 1 ? registered[0] : undefined;
  if (only) console.info(`${only.description}\n`);
  (only ?? main ?? cli.globalCommand).outputHelp();
}

function unknownCommand(words: string[], group: Subcommand[]): SnowpeaError {
  if (group.length > 0) return usageProblem(`Use one of: ${group.map(({ name }) => `snowpea ${name}`).join(', ')}.`);
  return usageProblem(
    `There is no command "${words[0]}". For a prompt use -c "…", in quotes; \`snowpea --help\` lists commands.`,
  );
}
