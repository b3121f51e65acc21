import { plural } from '../../../protocol/plural.ts';
import { MASKED_KEY } from '../../settings/secrets.ts';
import { clip, contentBudget } from '../bounds.ts';
import { locate } from '../paths.ts';
import type { ToolContext, ToolOutcome } from '../tool.ts';
import { explainMismatch } from './mismatch.ts';
import { lineNumbers, occurrences, replaceAt } from './replace.ts';
import { isAscii, legacyEncodingError, MASKED_KEY_ADVICE, save } from './save.ts';
import { loadTextFile, MAX_WHOLE_FILE_BYTES, readable, withLineFeeds } from './text-file.ts';

const LINES_NAMED = 10;

interface EditArguments {
  path: string;
  old: string;
  new: string;
  replaceAll?: boolean;
}

export async function editFile(args: EditArguments, context: ToolContext): Promise<ToolOutcome> {
  const file = await locate(args.path, context);
  const before = await loadTextFile(file, context);
  const asStored = (text: string): string =>
    withLineFeeds(before.legacy ? Buffer.from(text).toString('latin1') : text.toWellFormed());
  const old = asStored(args.old);
  const replacement = asStored(args.new);
  if (old === replacement) throw new Error('old and new are the same, so nothing would change.');
  // Finding non-ASCII `old` as UTF-8 shows that the file is UTF-8 with stray bytes.
  if (before.legacy && !isAscii(args.new) && isAscii(args.old)) throw legacyEncodingError(file.name);

  const text = withLineFeeds(before.text);
  const starts = occurrences(text, old, args.replaceAll ? old.length : 1);
  if (starts.length === 0) {
    if (old.includes(MASKED_KEY)) throw new Error(`${file.name} was not changed: ${MASKED_KEY_ADVICE}`);
    if (before.legacy && !isAscii(args.old)) throw legacyEncodingError(file.name);
    const nearest = explainMismatch(context.mask(readable(text, before.legacy)), withLineFeeds(args.old));
    return {
      error: `old was not found in ${file.name}.`,
      output: clip(nearest, contentBudget(context.maxOutputChars)),
    };
  }
  const lines = [...new Set(lineNumbers(text, starts.slice(0, LINES_NAMED)))];
  const where = `${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}${starts.length > LINES_NAMED ? ', …' : ''}`;
  if (starts.length > 1 && !args.replaceAll) {
    throw new Error(`old occurs more than once in ${file.name} (${where}). Add nearby lines to it, or set replaceAll.`);
  }
  if (starts.length * (replacement.length - old.length) > MAX_WHOLE_FILE_BYTES) {
    throw new Error(`${starts.length} replacements would make ${file.name} too large. Make old more specific.`);
  }

  const hash = await save(file.path, before, replaceAt(before.text, starts, old.length, replacement), context);
  // An edit is no look at the rest of the file: changes that the model has not seen still block an overwrite.
  const { seenFiles } = context.workspace;
  if (seenFiles.get(file.path) === before.hash) seenFiles.set(file.path, hash);
  return `Edited ${file.name}: ${plural(starts.length, 'replacement')} at ${where}.`;
}
