// Turns a skill's body into what the model reads.
import { dirname } from 'node:path';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { runCalls } from '../../agent/tool-runner.ts';
import type { CommandContext } from '../../commands/command.ts';
import { toolMessage } from '../../session/conversation.ts';
import type { Session } from '../../session/session.ts';
import { newId } from '../../store/ids.ts';
import { builtinTools } from '../../tools/registry.ts';
import { type Definition, readDefinition } from '../definition.ts';
import { notLoaded } from '../library.ts';
import { fillShellLine, isInert, splitWords } from '../shell-text.ts';

const PLACEHOLDER = /\$(?:ARGUMENTS\[\d+\]|\{\w+\}|\w+)/g;
/** `` !`command` `` where a word starts, or a block that opens with ```` ```! ````. */
const SHELL_PART = /(?<!\S)!`([^`\n]+)`|^```![ \t]*\n([^`]+(?:`{1,2}[^`]+)*)```/gm;
/** Quotes mean nothing in such a document, so text goes in as it is. */
const QUOTED_HEREDOC = /(?<!<)<<-?[ \t]*['"].*\n/;
const MAX_COMMANDS = 50;
/** Anything longer is a pasted text, and counts as one argument. */
const MAX_SPLIT_CHARS = 100_000;

export async function expandSkill(definition: Definition, args: string, context: CommandContext): Promise<string> {
  const { session } = context;
  const places = placesOf(definition, session);
  const words = args.length > MAX_SPLIT_CHARS ? [args] : splitWords(args);
  let usedArguments = false;

  const argumentFor = (written: string): string[] | undefined => {
    const name = nameIn(written);
    const position = /^(?:ARGUMENTS\[)?(\d+)\]?$/.exec(name)?.[1] ?? definition.argumentNames.indexOf(name);
    const word = words[Number(position)];
    const found = name === 'ARGUMENTS' ? words : word === undefined ? undefined : [word];
    usedArguments ||= found !== undefined;
    return found;
  };
  const fillPlaces = (text: string): string =>
    text.replace(PLACEHOLDER, (written) => places.get(nameIn(written)) ?? written);
  const fillText = (text: string): string =>
    text.replace(PLACEHOLDER, (written) => {
      const found = argumentFor(written);
      return nameIn(written) === 'ARGUMENTS' ? args : (found?.[0] ?? fillPlaces(written));
    });
  const run = (template: string): Promise<string> => {
    const opening = QUOTED_HEREDOC.exec(template);
    const document = opening ? template.slice(opening.index + opening[0].length) : '';
    let risky = !isInert(args) && fillText(document) !== fillPlaces(document);
    const line = fillShellLine(template.slice(0, template.length - document.length), PLACEHOLDER, (written) => {
      const place = places.get(nameIn(written));
      const given = argumentFor(written);
      risky ||= given?.every(isInert) === false;
      return given ?? (place === undefined ? undefined : [place]);
    });
    // Quoting does not hold through `eval` or `sh -c`, so then the user sees the line first, in any mode.
    return runThroughGate(
      line + fillText(document),
      risky ? 'the arguments in this line hold shell characters' : undefined,
      context,
    );
  };

  // Commands are found before anything is filled in, so neither arguments nor output can add one.
  const body = bodyOf(definition);
  const commands = [...body.matchAll(SHELL_PART)];
  if (commands.length > MAX_COMMANDS) {
    throw new SnowpeaError('invalid_config', `${definition.path} holds over ${MAX_COMMANDS} commands. Use a script.`);
  }
  let text = '';
  let from = 0;
  for (const { 0: whole, 1: inline, 2: block = '', index } of commands) {
    text += fillText(body.slice(from, index)) + (await run(inline ?? block.trim()));
    from = index + whole.length;
  }
  text += fillText(body.slice(from));
  if (args && !usedArguments) text += `\n\nARGUMENTS: ${args}`;

  if (definition.allowedTools) session.skills.restrict(definition.name, definition.allowedTools.map(fillPlaces));
  const folder = definition.kind === 'skill' ? ` folder="${dirname(definition.path)}"` : '';
  return `<skill name="${definition.name}"${folder}>\n${text}\n</skill>`;
}

const nameIn = (placeholder: string): string => placeholder.replace(/^\$\{?|\}$/g, '');

function placesOf({ path, root: { plugin } }: Definition, session: Session): Map<string, string> {
  const places = new Map([
    ['CLAUDE_SKILL_DIR', dirname(path)],
    ['CLAUDE_PROJECT_DIR', session.workdir],
    ['CLAUDE_SESSION_ID', session.id],
  ]);
  return plugin ? places.set('CLAUDE_PLUGIN_ROOT', plugin.root).set('SNOWPEA_PLUGIN_ROOT', plugin.root) : places;
}

function bodyOf(definition: Definition): string {
  try {
    return readDefinition(definition).body || definition.description;
  } catch (error) {
    throw new SnowpeaError('invalid_config', notLoaded(definition.path, error));
  }
}

/** A command that is denied or fails leaves its reason in the text, and the skill goes on. */
async function runThroughGate(
  command: string,
  question: string | undefined,
  { session, signal }: CommandContext,
): Promise<string> {
  const call = { callId: newId('c'), name: 'shell', args: { command } };
  session.log.record('tool.call', call);
  const outcomes = await runCalls(session, builtinTools, [{ ...call, question }], signal);
  signal.throwIfAborted();
  return outcomes.map(({ result }) => toolMessage(result).text.trimEnd()).join();
}
