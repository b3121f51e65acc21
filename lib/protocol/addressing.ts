/**
 * Reads `$name task`. What looks like a variable or a price is an ordinary prompt:
 * `$HOME is unset`, `$total = 0`, `$env:Path`, `$5 budget`.
 */
export function addressedAgent(text: string): { name: string; task: string } | undefined {
  const [whole, name] = /^\$(\p{L}[\p{L}\p{N}\p{M}_:.-]*)(?:,?\s+|$)/u.exec(text) ?? [];
  if (!whole || !name || /^(?:[A-Z][A-Z\d_]*[.:]?$|env:)/.test(name)) return undefined;
  const task = text.slice(whole.length);
  return task.startsWith('=') ? undefined : { name: name.replace(/:$/, ''), task };
}
