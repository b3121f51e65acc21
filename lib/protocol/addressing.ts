/** `$user_id`, `$myVar`, `$this.props`. */
const CODE_NAME = /_|\.|\p{Ll}\p{Lu}/u;
/** Words that make the name the subject of a sentence, which no order starts with. */
const PREDICATE =
  /^(?:(?:is|was|are|has|had|does|did|should|could|would)(?:n['’]t)?|can(?:not|['’]t)|won['’]t|must|seems|looks|stays|keeps|gets|becomes|holds|contains|returns|throws|fails|equals|not|undefined|and|or|in)(?:\s|$)/i;

/**
 * Reads `$name task`. What looks like a variable or a price is an ordinary prompt:
 * `$HOME is unset`, `$total = 0`, `$env:Path`, `$5 budget`.
 * With `mayBeVariable`, as in `$foo is undefined`, it is one too unless an agent has that name.
 */
export function addressedAgent(text: string): { name: string; task: string; mayBeVariable: boolean } | undefined {
  // Every prompt and frame comes here, and compiling the pattern takes a millisecond.
  if (!text.startsWith('$')) return undefined;
  const [whole, name] = /^\$(\p{L}[\p{L}\p{N}\p{M}_:.-]*)(?:,?\s+|$)/u.exec(text) ?? [];
  if (!whole || !name || /^(?:[A-Z][A-Z\d_]*[.:]?$|env:)/.test(name)) return undefined;
  const task = text.slice(whole.length);
  if (task.startsWith('=')) return undefined;
  return { name: name.replace(/:$/, ''), task, mayBeVariable: CODE_NAME.test(name) || PREDICATE.test(task) };
}
