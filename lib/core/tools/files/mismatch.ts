import { clip } from '../bounds.ts';
import { similarityTo } from '../similarity.ts';

const SHOWN_LINES = 30;
const SHOWN_LINE_CHARS = 500;
/** Bounds the slower, letter by letter comparison. */
const COMPARED_LINES = 20_000;

const squeezed = (line: string): string => line.replace(/\s+/g, '');

/** Quotes the lines of `text` that a failed edit most likely meant, and says where `old` departs from them. */
export function explainMismatch(text: string, old: string): string {
  const lines = text.replace(/\n$/, '').split('\n');
  const wanted = old.replace(/^\n+|\n$/g, '').split('\n');
  if (wanted.every((line) => /^\s*\d+\t/.test(line))) return 'Leave the line numbers of read_file out of old.';
  const start = startByEqualLines(lines, wanted) ?? startBySimilarLine(lines, wanted);
  if (start === undefined) return 'Nothing in the file resembles it. Read the file again.';

  const differs = Math.max(
    0,
    wanted.findIndex((line, index) => !fits(lines[start + index] ?? '', line, index, wanted.length)),
  );
  const from = Math.max(0, start - 1, start + differs - SHOWN_LINES / 2);
  const to = Math.min(start + wanted.length + 1, from + SHOWN_LINES);
  const quoted = lines.slice(from, to).map((line, index) => `${from + index + 1}\t${clip(line, SHOWN_LINE_CHARS)}`);
  const real = lines[start + differs];
  let hint = '';
  if (real !== undefined) {
    const onlySpace = squeezed(real) === squeezed(wanted[differs] ?? '');
    const how = onlySpace ? `, in whitespace only: ${JSON.stringify(clip(real, SHOWN_LINE_CHARS))}` : '';
    hint = ` (line ${start + differs + 1} differs${how})`;
  }
  return `The nearest lines${hint}:\n${quoted.join('\n')}`;
}

/** `old` may start and end in the middle of a line. */
function fits(real: string, wanted: string, index: number, count: number): boolean {
  if (index === 0) return real.endsWith(wanted);
  return index === count - 1 ? real.startsWith(wanted) : real === wanted;
}

/** Each line that is equal but for whitespace votes for the place where `old` would start; long lines count more. */
function startByEqualLines(lines: string[], wanted: string[]): number | undefined {
  const positions = new Map(wanted.map((line, index) => [squeezed(line), index]));
  const votes = new Map<number, number>();
  let best: number | undefined;
  // A lone brace is no evidence.
  let most = 3;
  for (const [index, line] of lines.entries()) {
    const key = squeezed(line);
    const position = positions.get(key);
    if (position === undefined) continue;
    const start = index - position;
    const count = (votes.get(start) ?? 0) + key.length;
    votes.set(start, count);
    if (count > most) [best, most] = [start, count];
  }
  return best;
}

function startBySimilarLine(lines: string[], wanted: string[]): number | undefined {
  const longest = wanted.reduce((a, b) => (b.trim().length > a.trim().length ? b : a));
  const similarity = similarityTo(longest.trim());
  let best: number | undefined;
  let most = 0.3;
  for (const [index, line] of lines.slice(0, COMPARED_LINES).entries()) {
    const score = similarity(line.trim());
    if (score > most) [best, most] = [index, score];
  }
  return best === undefined ? undefined : best - wanted.indexOf(longest);
}
