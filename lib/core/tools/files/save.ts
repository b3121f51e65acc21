import { MASKED_KEY } from '../../settings/secrets.ts';
import { projectPath } from '../paths.ts';
import type { ToolContext } from '../tool.ts';
import { unifiedPatch } from './patch.ts';
import { hashOf, readable, type TextFile } from './text-file.ts';

export const MASKED_KEY_ADVICE = `"${MASKED_KEY}" stands for a real key that you cannot see. Use edit_file on the text around it, and leave it out of old and new.`;

const countMasks = (text: string): number => text.split(MASKED_KEY).length - 1;

/** Writes a file, shows the change and returns the new hash. `before` is undefined for a new file. */
export async function save(
  path: string,
  before: TextFile | undefined,
  text: string,
  context: ToolContext,
): Promise<string> {
  const name = projectPath(context.workdir, path);
  if (before && countMasks(text) > countMasks(before.text) && context.mask(before.text) !== before.text) {
    throw new Error(`${name} was not changed: ${MASKED_KEY_ADVICE}`);
  }
  context.signal.throwIfAborted();
  const bytes = before ? before.encode(text) : Buffer.from(text);
  await context.backend.write(path, bytes).catch((error: Error) => {
    throw new Error(`Could not write ${name}: ${error.message}`);
  });
  const shown = (content: string): string => context.mask(readable(content, before?.legacy ?? false));
  context.showDiff(name, unifiedPatch(name, before && shown(before.text), shown(text)));
  return hashOf(bytes);
}

export const isAscii = (text: string): boolean => !/[^\x00-\x7f]/.test(text);

export function legacyEncodingError(name: string): Error {
  return new Error(
    `${name} is not UTF-8, so only ASCII can be written to it safely. Use edit_file on ASCII parts, or convert it with iconv first.`,
  );
}
