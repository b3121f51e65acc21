import { style } from '../../render/theme.ts';
import { padEnd, textWidth } from '../../render/width.ts';
import type { App } from '../app.ts';
import { allCommands } from '../commands/registry.ts';
import { bindings } from '../keys/bindings.ts';
import { hanging, oneLine } from '../views/format.ts';
import { pager } from './pager.ts';

type Entry = [term: string, meaning: string];

const TERM_COLUMN = 24;
const PROMPT_FORMS: Entry[] = [
  ['@path', 'add a file to the prompt'],
  ['!command', 'run a shell command; its output joins the conversation'],
  ['$name task', 'hand the task to that agent'],
  ['R', 'continue the session that the launch screen offers'],
];

function section(title: string, entries: Entry[], width: number): string[] {
  const column = width >= 2.5 * TERM_COLUMN ? TERM_COLUMN : 4;
  const rows = entries.flatMap(([term, meaning]) =>
    textWidth(term) + 2 <= column
      ? hanging(padEnd(style.accent(term), column), [meaning], width)
      : [...hanging('', [style.accent(term)], width), ...hanging(' '.repeat(column), [meaning], width)],
  );
  return [style.bold(title), ...rows];
}

export async function openHelpPanel(app: App): Promise<void> {
  const commands = (await allCommands(app)).map(
    ({ name, argsSchema, summary }): Entry => [oneLine(`/${name} ${argsSchema}`), oneLine(summary)],
  );
  const keys = bindings.flatMap(({ help }) => (help ? [help] : []));
  const body = (width: number): string[] => [
    ...section('Commands', commands, width),
    '',
    ...section('In a prompt', PROMPT_FORMS, width),
    '',
    ...section('Keys', keys, width),
  ];
  await app.ask(pager([{ title: 'Help', body }]));
}
