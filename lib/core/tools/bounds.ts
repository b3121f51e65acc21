import { plural } from '../../protocol/plural.ts';

/** Room kept within the output limit for a tool's own closing note. */
const NOTE_CHARS = 400;

const splitsPair = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;

/** At most `length` code units from the start, never half a character. */
export function head(text: string, length: number): string {
  return text.slice(0, Math.max(0, splitsPair(text, length) ? length - 1 : length));
}

/** At most `length` code units from the end, never half a character. */
export function tail(text: string, length: number): string {
  const start = Math.max(0, text.length - length);
  return text.slice(splitsPair(text, start) ? start + 1 : start);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${head(text, length)}…` : text;
}

/** What is left of the output limit for content. */
export function contentBudget(maxOutputChars: number): number {
  return Math.max(maxOutputChars - NOTE_CHARS, Math.floor(maxOutputChars / 4));
}

/** The first lines that fit the output limit together. */
export function linesThatFit(lines: string[], maxOutputChars: number): string[] {
  let room = contentBudget(maxOutputChars);
  const end = lines.findIndex((line) => {
    room -= line.length + 1;
    return room < 0;
  });
  return end < 0 ? lines : lines.slice(0, end);
}

export function formatSize(bytes: number): string {
  if (bytes < 1e4) return plural(bytes, 'byte');
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
