import { describeFailure } from '../../protocol/errors.ts';
import { usageProblem } from '../arguments.ts';
import type { Prompts } from './prompts.ts';
import type { Save, SetupContext } from './section.ts';

type Categories = Record<string, boolean>;

const namesOf = (categories: Categories, on: boolean): string[] =>
  Object.keys(categories).filter((name) => categories[name] === on);

function describe(categories: Categories): string {
  const off = namesOf(categories, false);
  return `Tools on: ${namesOf(categories, true).join(', ')}.${off.length > 0 ? ` Off: ${off.join(', ')}.` : ''}`;
}

function change({ client }: SetupContext, current: Categories, typed: string): Save {
  const categories = { ...current };
  for (const word of typed.toLowerCase().match(/[^\s,]+/g) ?? []) {
    const name = word.replace(/^[-+]/, '');
    if (!Object.hasOwn(categories, name)) {
      throw usageProblem(`There is no tool category "${name}". Use: ${Object.keys(categories).join(', ')}.`);
    }
    categories[name] = !word.startsWith('-');
  }
  const enabled = namesOf(categories, true);
  if (enabled.length === 0) throw usageProblem('That would turn every tool off. Leave one category on.');
  return async () => {
    await client.call('tools.setup', { enabled });
    return { line: describe(categories), json: { tools: enabled } };
  };
}

export async function fromFlags(context: SetupContext): Promise<Save> {
  return change(context, await context.client.call('tools.categories', {}), context.flags.text('tools') ?? '');
}

export async function ask(prompts: Prompts, context: SetupContext): Promise<Save | undefined> {
  const current = await context.client.call('tools.categories', {});
  prompts.heading('Which tools may the model use?');
  prompts.say(describe(current));
  prompts.say('Name a category to turn it on, or put a minus before it to turn it off, as in: file, -git');
  for (;;) {
    const typed = await prompts.text('Changes, or Enter for none', '');
    try {
      return typed ? change(context, current, typed) : undefined;
    } catch (error) {
      prompts.problem(describeFailure(error).message);
    }
  }
}
