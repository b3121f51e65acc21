import { isUtf8 } from 'node:buffer';
import { createHash, type Hash } from 'node:crypto';
import { formatSize } from '../bounds.ts';
import type { Located } from '../paths.ts';
import type { ToolContext } from '../tool.ts';

/** Larger files are paged, but neither hashed nor changed: that would hold up the other sessions. */
export const MAX_WHOLE_FILE_BYTES = 16_000_000;

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export interface TextFile {
  /** Without the byte order mark. With `legacy`, one character for each byte. */
  text: string;
  /** Not valid UTF-8. Its encoding is unknown, so its bytes are kept as they are. */
  legacy: boolean;
  hash: string;
  /** The bytes of another text in this file's encoding, byte order mark included. */
  encode(text: string): Buffer;
}

export const startHash = (): Hash => createHash('sha256');

export const hashOf = (bytes: Buffer): string => startHash().update(bytes).digest('base64');

/** Judged from the first bytes. Undefined for a binary file. */
export function encodingOf(bytes: Buffer): Encoding | undefined {
  const start = bytes.toString('hex', 0, 4);
  if (start.startsWith('fffe') && start !== 'fffe0000') return 'utf-16le';
  if (start.startsWith('feff')) return 'utf-16be';
  return bytes.subarray(0, 8192).includes(0) ? undefined : 'utf-8';
}

export function requireFile({ kind, name }: Located): void {
  if (kind === 'directory') throw new Error(`${name} is a folder. Use list_dir.`);
}

export function binaryFileError({ name, size }: Located): Error {
  return new Error(`${name} is a binary file (${formatSize(size)}), or text in an encoding that cannot be told.`);
}

export async function loadTextFile(file: Located, context: ToolContext): Promise<TextFile> {
  requireFile(file);
  if (file.size > MAX_WHOLE_FILE_BYTES) {
    throw new Error(`${file.name} is too large to change here (${formatSize(file.size)}). Use shell.`);
  }
  const bytes = await context.backend.read(file.path);
  const encoding = encodingOf(bytes);
  if (!encoding || (encoding !== 'utf-8' && bytes.length % 2 === 1)) throw binaryFileError(file);
  const legacy = encoding === 'utf-8' && !isUtf8(bytes);
  const codec = legacy ? 'latin1' : encoding;
  const swapped = codec === 'utf-16be';
  const whole = swapped ? Buffer.from(bytes).swap16().toString('utf-16le') : bytes.toString(codec);
  const mark = (legacy ? /^\xef\xbb\xbf/ : /^\ufeff/).exec(whole)?.[0] ?? '';
  return {
    text: whole.slice(mark.length),
    legacy,
    hash: hashOf(bytes),
    encode: (text) => (swapped ? Buffer.from(mark + text, 'utf-16le').swap16() : Buffer.from(mark + text, codec)),
  };
}

/** A file's text as read_file shows it. */
export function readable(text: string, legacy: boolean): string {
  return legacy ? Buffer.from(text, 'latin1').toString() : text;
}

export const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n');
