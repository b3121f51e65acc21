// The one place where outside text loses what a terminal would obey.

// No sequence outlives its line, so one that is never terminated cannot swallow the rest of a reply.
const STRING_SEQUENCE = String.raw`(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c\n]*`;
const CSI_SEQUENCE = String.raw`(?:\x1b\[|\x9b)[ -?]*`;
const SHORT_SEQUENCE = String.raw`\x1b[ -/]*`;
const CONTROLS = String.raw`\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069`;

const REMOVED = new RegExp(`${STRING_SEQUENCE}|${CSI_SEQUENCE}[@-~]?|${SHORT_SEQUENCE}[0-~]?|[${CONTROLS}]`, 'g');
const UNFINISHED = new RegExp(`^(?:${STRING_SEQUENCE}|${CSI_SEQUENCE}|${SHORT_SEQUENCE})$`);
const SUSPECT = new RegExp(String.raw`[${CONTROLS}\r\ud800-\udfff]`);
const REVEALED = new RegExp(String.raw`[${CONTROLS}\r]`, 'g');
const TAB_STOP = 4;

/** Text that is safe to draw. Keeps `\n` and `\t`; a line redrawn with `\r` keeps only its last state. */
export function sanitize(text: string): string {
  if (!SUSPECT.test(text)) return text;
  const clean = text.toWellFormed().replace(REMOVED, '');
  return clean.includes('\r') ? clean.split('\n').map(lastRedraw).join('\n') : clean;
}

function lastRedraw(line: string): string {
  return line.split('\r').findLast((state) => state !== '') ?? '';
}

/**
 * Sanitises text that is written out as it arrives, wherever the chunks are cut.
 * What is already written cannot be redrawn, so here a lone `\r` starts a new line.
 */
export function createSanitizer(): (chunk: string) => string {
  let held = '';
  let afterReturn = false;
  return (chunk) => {
    let text = held + chunk;
    const halfPair = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
    text = text.slice(0, text.length - halfPair.length).toWellFormed();
    held = halfPair;
    const clean = text.replace(REMOVED, (sequence: string, index: number) => {
      // Its opening is all it takes to recognise the rest.
      if (index + sequence.length === text.length && UNFINISHED.test(sequence)) held = sequence.slice(0, 2) + halfPair;
      return '';
    });
    if (clean === '') return '';
    const fresh = afterReturn ? clean.replace(/^\r*\n?/, '') : clean;
    afterReturn = clean.endsWith('\r');
    return fresh.replace(/\r+\n?/g, '\n');
  };
}

const NAMED_ESCAPES: Record<string, string> = { '\r': '\\r', '\t': '\\t', '\x1b': '\\e' };

/** Shows every control and invisible character but `\n`, for text that a person is asked to approve. */
export function escapeControls(text: string): string {
  if (!/[^\n -~]/.test(text)) return text;
  return text.replace(/(?![\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu, spellOut);
}

/** Shows what `sanitize` would act on, and leaves tabs, emoji and other scripts' joiners alone. */
export function revealControls(text: string): string {
  return text.toWellFormed().replace(REVEALED, spellOut);
}

function spellOut(character: string): string {
  const hex = (character.codePointAt(0) as number).toString(16).padStart(2, '0');
  return NAMED_ESCAPES[character] ?? (hex.length === 2 ? `\\x${hex}` : `\\u{${hex}}`);
}

/** Replaces tabs with spaces up to the next stop, counting one column a character. */
export function expandTabs(line: string): string {
  if (!line.includes('\t')) return line;
  let added = 0;
  return line.replace(/\t/g, (_, index: number) => {
    const spaces = TAB_STOP - ((index + added) % TAB_STOP);
    added += spaces - 1;
    return ' '.repeat(spaces);
  });
}
