// Quick guesses about emphasis, code and links that have started and not ended.

/** False when a span may be open, and so may go on in the next line. */
export function isBalanced(text: string): boolean {
  const marks = text.replace(/`[^`]+`/g, 'x').match(/`|\*+|~~|[[\]]|\b_|_\b/g);
  if (!marks) return true;
  const open = new Set<string>();
  for (const mark of marks) {
    const kind = mark === ']' ? '[' : mark;
    if (!open.delete(kind)) open.add(kind);
  }
  return open.size === 0;
}

/** Shows a span that is still being written as it will look, without its markers. */
export function closeSpans(source: string): string {
  let end = source.length;
  while (end > 0 && '*` '.includes(source.charAt(end - 1))) end--;
  const text = source.slice(0, end);
  const open: string[] = [];
  // An asterisk inside a word is as likely to be a product or a glob, so it opens nothing here.
  for (const { 0: mark, index } of text.matchAll(/`+|\*+/g)) {
    const opens =
      mark[0] === '`' || (/^[ \n(]?$/.test(text.charAt(index - 1)) && /[^ .]/.test(text.charAt(index + mark.length)));
    if (open[0] === mark) open.shift();
    else if (opens && !open[0]?.startsWith('`')) open.unshift(mark);
  }
  const closed = open.length > 0 ? text + open.join('') : source.trimEnd().replace(/(?<= |^)(?:\*{1,3}|`)$/, '');
  return closed.replace(/\[([^[\]`]*)\]\([^ )`]*$/, '$1');
}
