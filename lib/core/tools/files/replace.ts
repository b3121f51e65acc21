/** Where `part` starts in `text`. A `step` of 1 also finds overlapping occurrences. */
export function occurrences(text: string, part: string, step: number): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) starts.push(at);
  return starts;
}

/** The line of each offset; they must be in rising order. */
export function lineNumbers(text: string, offsets: number[]): number[] {
  let line = 1;
  let feed = text.indexOf('\n');
  return offsets.map((offset) => {
    for (; feed >= 0 && feed < offset; feed = text.indexOf('\n', feed + 1)) line++;
    return line;
  });
}

/**
 * Replaces stretches of `text` whose `starts` and `length` count CRLF as one character. The lines of the replacement
 * end like those that they replace, and everything else stays as it is.
 */
export function replaceAt(text: string, starts: number[], length: number, replacement: string): string {
  const returns = occurrences(text, '\r\n', 2);
  let passed = 0;
  const stored = (offset: number): number => {
    while ((returns[passed] ?? Infinity) - passed < offset) passed++;
    return offset + passed;
  };
  const lastFeed = text.lastIndexOf('\n');
  let feed = -1;
  const endingAt = (offset: number): string => {
    if (feed < offset) feed = offset > lastFeed ? lastFeed : text.indexOf('\n', offset);
    return text[feed - 1] === '\r' ? '\r\n' : '\n';
  };

  let result = '';
  let done = 0;
  for (const start of starts) {
    const from = stored(start);
    const to = stored(start + length);
    const endings = text.slice(from, to).match(/\r?\n/g) ?? [endingAt(to)];
    let line = 0;
    result += text.slice(done, from) + replacement.replace(/\n/g, () => endings[line++] ?? endings.at(-1) ?? '\n');
    done = to;
  }
  return result + text.slice(done);
}
