import wrapAnsi from 'wrap-ansi';

/** Longer lines are hard to read, however wide the terminal is. */
const MAX_COLUMNS = 100;
const MIN_COLUMNS = 16;

/** Wraps styled `text` to a terminal, hanging under `lead`, which is `indent` cells wide. A pipe gets one line. */
export function hang(stream: NodeJS.WriteStream, lead: string, indent: number, text: string): string {
  if (!stream.isTTY) return lead + text;
  const width = Math.max(Math.min(stream.columns || 80, MAX_COLUMNS) - indent, MIN_COLUMNS);
  return lead + wrapAnsi(text, width, { hard: true }).replaceAll('\n', `\n${' '.repeat(indent)}`);
}
