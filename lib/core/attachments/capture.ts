import { promises as fs } from 'node:fs';
import { basename, join } from 'node:path';
import type { AttachedFile } from '../../protocol/attachments.ts';
import { SnowpeaError, systemCode } from '../../protocol/errors.ts';
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from '../../protocol/limits.ts';
import { note } from '../agent/prompts.ts';
import { isInside } from '../permissions/paths.ts';
import type { Entry } from '../session/event-log.ts';
import type { Session } from '../session/session.ts';
import { formatSize } from '../tools/bounds.ts';
import { encodingOf } from '../tools/files/text-file.ts';
import { projectPath } from '../tools/paths.ts';
import { isSecretFile } from '../tools/secret-files.ts';
import { binaryType, mediaType } from './file-type.ts';
import type { Encoded } from './image.ts';
import { prepareMedia, requireSmallEnough, storeMedia } from './media.ts';

/** What a prompt's files held when it was sent. */
export interface Captured {
  files: AttachedFile[];
  /** Adds them to the conversation, when the prompt's turn comes. */
  deliver(): void;
}

interface Read {
  file: AttachedFile;
  text: string;
  media?: Encoded;
  notice?: string;
}

const refusal = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    const code = systemCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') throw refusal(`Cannot attach ${path}: there is no such file.`);
    throw refusal(`Cannot read ${path} (${code}). Check its permissions.`);
  };
}

/** Attachments are the user's own files, so they are read on this machine whatever the session's backend. */
export async function checkAttachment({ home, workdir }: Session, path: string): Promise<void> {
  const real = await fs.realpath(path).catch(unreadable(path));
  const stats = await fs.stat(real).catch(unreadable(path));
  if (!stats.isFile()) {
    throw refusal(
      `Cannot attach ${path}: it is ${stats.isDirectory() ? 'a folder' : 'a pipe or device'}. Name a file.`,
    );
  }
  const ownData = isInside(home, real) && !isInside(home, workdir) && !isInside(join(home, 'tmp'), real);
  if (isSecretFile(path) || isSecretFile(real) || ownData) {
    const mention = projectPath(workdir, path).replace(/^.*\s.*$/s, '"$&"');
    throw refusal(`${basename(path)} may hold secrets, so it is not attached. To send it anyway, write @${mention}`);
  }
  requireSmallEnough(basename(path), stats.size);
}

async function read(session: Session, path: string): Promise<Read> {
  await checkAttachment(session, path);
  const content = await fs.readFile(path).catch(unreadable(path));
  const name = basename(path);
  const fileOf = (mime: string): AttachedFile => ({ name, mime, bytes: content.length });
  const attached = `The user attached ${isInside(join(session.home, 'tmp'), path) ? name : projectPath(session.workdir, path)}`;
  const shown = mediaType(content);
  if (shown) {
    return { file: fileOf(shown), text: `${attached}.`, media: await prepareMedia(name, { mime: shown, content }) };
  }
  const encoding = encodingOf(content);
  if (encoding) {
    const text = new TextDecoder(encoding).decode(content).replaceAll('\r\n', '\n');
    return { file: fileOf('text/plain'), text: text ? `${attached}:\n${text}` : `${attached}, which is empty.` };
  }
  const mime = binaryType(content);
  return {
    file: fileOf(mime),
    text: `${attached} (${mime}, ${formatSize(content.length)}). Its content cannot be shown.`,
    notice: `The model gets only the name and type of ${name} (${mime}). It can be shown text, PDF, PNG, JPEG, GIF and WebP.`,
  };
}

/** Reads and prepares every file, or refuses them all. */
export async function capture(session: Session, written: string[]): Promise<Captured> {
  const paths = [...new Set(written.map((path) => session.resolve(path)))];
  if (paths.length > MAX_ATTACHMENTS) {
    throw refusal(`A prompt takes ${MAX_ATTACHMENTS} attachments, not ${paths.length}. Send the rest with the next.`);
  }
  const all: Read[] = [];
  let total = 0;
  for (const path of paths) {
    const next = await read(session, path);
    total += next.media?.content.length ?? next.text.length;
    // The allowance is for the words around a text file of the largest size.
    if (total > MAX_ATTACHMENT_BYTES + 4096) {
      throw refusal(
        `Together the attachments are over ${MAX_ATTACHMENT_BYTES / 1e6} MB. Send them in several prompts.`,
      );
    }
    all.push(next);
  }
  if (!session.core.sessions.all.includes(session)) throw refusal('The session closed while its files were read.');
  return keep(session, all);
}

/** Images and PDFs wait on disk, so a queue of prompts holds little memory. */
function keep({ log, mediaFolder }: Session, all: Read[]): Captured {
  const notes = all.map(
    ({ file, text, media }): Entry => [
      'note',
      { text: note(text), media: media && storeMedia(mediaFolder, file.name, media) },
    ],
  );
  const notices = all.flatMap(({ notice }) => notice ?? []);
  return {
    files: all.map(({ file }) => file),
    deliver() {
      log.recordTogether(notes);
      for (const message of notices) log.broadcast('notice', { message });
    },
  };
}
