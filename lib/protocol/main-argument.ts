const MAIN_ARGUMENTS = [
  'command',
  'pattern',
  'query',
  'url',
  'path',
  'message',
  'id',
  'tool',
  'task',
  'name',
  'question',
];

const firstText = (values: unknown[]): string | undefined => values.find((value) => typeof value === 'string');

/** What a call acts on. It is found by name, since Ollama and Gemini send arguments in any order. */
export const mainArgument = (args: Record<string, unknown>): string | undefined =>
  firstText(MAIN_ARGUMENTS.map((name) => args[name]));

/** A call in a few words, where there is only one line for it. */
export const callSubject = (args: Record<string, unknown>): string =>
  mainArgument(args) ?? firstText(Object.values(args)) ?? '';
