import { structuredPatch } from 'diff';

/** Past this the search for a short patch gives up, and the patch replaces every line. */
const DIFF_TIMEOUT_MS = 150;

/** A unified patch. `before` is undefined for a new file. */
export function unifiedPatch(path: string, before: string | undefined, after: string): string {
  const name = (side: string): string => {
    const full = path.startsWith('/') ? path : `${side}/${path}`;
    return /["\\\x00-\x1f]/.test(full) ? JSON.stringify(full) : full;
  };
  const patch = before && structuredPatch('', '', before, after, '', '', { context: 3, timeout: DIFF_TIMEOUT_MS });
  const hunks = patch ? patch.hunks : replaceEverything(before ?? '', after);
  const body = hunks.map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join('\n')}\n`,
  );
  return `--- ${before === undefined ? '/dev/null' : name('a')}\n+++ ${name('b')}\n${body.join('')}`;
}

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

/** An empty range names the line before it. */
const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;

function replaceEverything(before: string, after: string): Hunk[] {
  const removed = signed('-', before);
  const added = signed('+', after);
  const lines = removed.concat(added);
  return lines.length > 0
    ? [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }]
    : [];
}

function signed(sign: string, text: string): string[] {
  const lines = text.split('\n').map((line) => sign + line);
  const last = lines.pop();
  if (last !== sign) lines.push(`${last}\n\\ No newline at end of file`);
  return lines;
}
