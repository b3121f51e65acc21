/** Inline code that keeps any text as it is. */
export function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return `${fence}${padding}${text.replaceAll('\n', '\\n')}${padding}${fence}`;
}

export const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
