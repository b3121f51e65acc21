import { loadDiff } from './libraries.cjs';
import { expandTabs, revealControls } from './sanitize.ts';
import { type Style, style } from './theme.ts';
import { hardWrap } from './wrap.ts';

type Kind = 'header' | 'hunk' | 'added' | 'removed' | 'context';

interface PatchLine {
  kind: Kind;
  text: string;
}

const STYLES: Record<Kind, Style> = {
  header: style.dim,
  hunk: style.code,
  added: style.success,
  removed: style.danger,
  context: (text) => text,
};
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** Past these, two lines are too long or too unlike for emphasis to help, and comparing them gets slow. */
const LONGEST_COMPARED = 1000;
const MOST_EDITS = 24;
/** Longer runs of removed lines are a rewrite, not pairs. */
const LONGEST_PAIRED_RUN = 50;

/** A unified diff as coloured rows, the first `maxRows` of them. What lies beyond is never read. */
export function renderPatch(patch: string, width: number, maxRows = Number.POSITIVE_INFINITY): string[] {
  const lines: PatchLine[] = [];
  for (const { kind, text } of readPatch(patch)) {
    // The lines just out of sight may be the other halves of the last pairs.
    if (lines.length >= maxRows + 2 * LONGEST_PAIRED_RUN) break;
    const visible = text.slice(0, Math.max(LONGEST_COMPARED + 1, 4 * width * maxRows));
    // A patch may be awaiting approval, and removing a sequence would remove part of the change with it.
    const clean = revealControls(visible.replace(/\r$/, ''));
    lines.push({ kind, text: expandTabs(clean.charAt(0)) + expandTabs(clean.slice(1)) });
  }
  const rows: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (rows.length >= maxRows) break;
    if (line.kind === 'removed' && lines[index - 1]?.kind !== 'removed') emphasizeRun(lines, index);
    for (const row of hardWrap(STYLES[line.kind](line.text), width)) rows.push(row);
  }
  return rows.slice(0, maxRows);
}

export function patchStats(patch: string): { added: number; removed: number; created: boolean } {
  const stats = { added: 0, removed: 0, created: false };
  for (const { kind, text } of readPatch(patch)) {
    if (kind === 'added' || kind === 'removed') stats[kind]++;
    else if (kind === 'header' && text.startsWith('--- /dev/null')) stats.created = true;
  }
  return stats;
}

/** Follows each hunk's line counts, since a removed `-- comment` looks just like a file header. */
function* readPatch(patch: string): Generator<PatchLine> {
  let oldLeft = 0;
  let newLeft = 0;
  for (let start = 0; start < patch.length; ) {
    const newline = patch.indexOf('\n', start);
    const end = newline < 0 ? patch.length : newline;
    const text = patch.slice(start, end);
    start = end + 1;
    const hunk = HUNK.exec(text);
    let kind: Kind = 'context';
    if (hunk) {
      kind = 'hunk';
      oldLeft = Number(hunk[1] ?? 1);
      newLeft = Number(hunk[2] ?? 1);
    } else if (text[0] === '\\' || (oldLeft <= 0 && newLeft <= 0 && /^(--- |\+\+\+ |[^ +-])/.test(text))) {
      kind = 'header';
    } else {
      if (text[0] === '+') kind = 'added';
      else oldLeft--;
      if (text[0] === '-') kind = 'removed';
      else newLeft--;
    }
    yield { kind, text };
  }
}

/** Pairs the removed lines from `start` on with the added lines that follow them. */
function emphasizeRun(lines: PatchLine[], start: number): void {
  let count = 0;
  while (lines[start + count]?.kind === 'removed') count++;
  if (count > LONGEST_PAIRED_RUN) return;
  for (let offset = 0; offset < count; offset++) {
    const after = lines[start + count + offset];
    if (after?.kind !== 'added') return;
    emphasizePair(lines[start + offset] as PatchLine, after);
  }
}

function emphasizePair(before: PatchLine, after: PatchLine): void {
  if (Math.max(before.text.length, after.text.length) > LONGEST_COMPARED) return;
  const changes = loadDiff().diffArrays(words(before), words(after), { maxEditLength: MOST_EDITS });
  if (!changes) return;
  let removed = '-';
  let added = '+';
  let shared = '';
  for (const change of changes) {
    const text = change.value.join('');
    if (change.removed) removed += style.inverse(text);
    else if (change.added) added += style.inverse(text);
    else {
      removed += text;
      added += text;
      shared += text.trim();
    }
  }
  if (
    shared.length * 3 < Math.min(before.text.slice(1).trim().length, after.text.slice(1).trim().length) ||
    shared === ''
  )
    return;
  before.text = removed;
  after.text = added;
}

/** Text beyond ASCII stays in whole runs, so that emphasis never starts inside a grapheme. */
function words({ text }: PatchLine): string[] {
  return text.slice(1).match(/[\w\u0080-\uffff]+| +|./g) ?? [];
}
