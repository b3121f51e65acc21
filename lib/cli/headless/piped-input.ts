import { fstatSync } from 'node:fs';
import { MAX_PROMPT_CHARS } from '../../protocol/limits.ts';
import { usageProblem } from '../arguments.ts';
import { warn } from '../output.ts';

const NOTICE_AFTER_MS = 3000;

/** Reads a pipe or file on stdin to its end; a terminal or /dev/null gives nothing. */
export async function readPipedInput(deadline?: AbortSignal): Promise<string | undefined> {
  if (fstatSync(0).isCharacterDevice()) return undefined;
  const notice = setTimeout(warn, NOTICE_AFTER_MS, 'Waiting for stdin to close. Pass --no-stdin to skip it.');
  const chunks: Buffer[] = [];
  let size = 0;
  deadline?.addEventListener('abort', () => process.stdin.destroy());
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_PROMPT_CHARS)
        throw usageProblem('The piped input is over 16 MB. Save it to a file and name the file instead.');
      chunks.push(chunk);
    }
  } catch (error) {
    if (!deadline?.aborted) throw error;
  } finally {
    clearTimeout(notice);
  }
  return new TextDecoder().decode(Buffer.concat(chunks)).replaceAll('\r\n', '\n');
}
