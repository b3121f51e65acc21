import { createHash } from 'node:crypto';
import { promises as fs, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredMedia } from '../../protocol/attachments.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import { MAX_ATTACHMENT_BYTES } from '../../protocol/limits.ts';
import { formatSize } from '../tools/bounds.ts';
import { damaged, type Encoded, prepareImage } from './image.ts';

export function requireSmallEnough(name: string, bytes: number): void {
  if (bytes <= MAX_ATTACHMENT_BYTES) return;
  const over = `${name} is ${formatSize(bytes)}, over the limit of ${MAX_ATTACHMENT_BYTES / 1e6} MB.`;
  throw new SnowpeaError('invalid_params', `${over} Reduce or split it.`);
}

/** Turns an image or PDF into what a model is sent, or says why it cannot be. */
export async function prepareMedia(name: string, file: Encoded): Promise<Encoded> {
  if (file.mime !== 'application/pdf') return prepareImage(name, file);
  if (file.content.lastIndexOf('%%EOF') < 0) throw damaged(name);
  return file;
}

const hashOf = (content: Buffer): string => createHash('sha256').update(content).digest('hex');

const pathOf = (folder: string, { sha256, mime }: StoredMedia): string =>
  join(folder, `${sha256}.${mime.split('/')[1]}`);

export function storeMedia(folder: string, name: string, { mime, content }: Encoded): StoredMedia {
  const media = { name, mime, bytes: content.length, sha256: hashOf(content) };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(pathOf(folder, media), content, { mode: 0o600 });
  return media;
}

/** Undefined when the stored copy has gone or changed. */
export async function loadMedia(folder: string, media: StoredMedia): Promise<Buffer | undefined> {
  const content = await fs.readFile(pathOf(folder, media)).catch(() => undefined);
  return content && hashOf(content) === media.sha256 ? content : undefined;
}
