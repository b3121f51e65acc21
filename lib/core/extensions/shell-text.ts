// Putting text into a shell line so that it stays text.

/** Nothing in it means anything to a shell, however often it is read, but for the spaces between words. */
export const isInert = (text: string): boolean => /^[\w @%+=:,./\u00a1-\uffff-]*$/.test(text);

export const quoteWord = (word: string): string =>
  word && isInert(word) && !word.includes(' ') ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Splits as a shell does, without expanding anything. A quote that is never closed, as in "don't", is a letter. */
export function splitWords(text: string): string[] {
  const words = text.match(/(?:(?<![^\s=])(?:"[^"]*"|'[^']*')|\\ |\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(/(?<![^=])(?:"([^"]*)"|'([^']*)')|\\( )/g, (_all, double, single, space) => double ?? single ?? space),
  );
}

/** Replaces each `placeholder` that `wordsFor` knows with its words, quoted to suit the quotes around it. */
export function fillShellLine(
  line: string,
  placeholder: RegExp,
  wordsFor: (written: string) => string[] | undefined,
): string {
  let quote = '';
  return line.replace(new RegExp(`\\\\.|["']|${placeholder.source}`, 'gs'), (written) => {
    if (written === '"' || written === "'") {
      quote = quote === written ? '' : quote || written;
      return written;
    }
    // Between single quotes, a backslash escapes nothing.
    if (written === "\\'" && quote === "'") quote = '';
    const words = written.startsWith('\\') ? undefined : wordsFor(written);
    if (!words) return written;
    if (!quote) return words.map(quoteWord).join(' ');
    const text = words.join(' ');
    return isInert(text) ? text : quote + quoteWord(text) + quote;
  });
}
