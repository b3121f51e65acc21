import { promises as fs } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { systemCode } from '../../protocol/errors.ts';

/** Writes into the file itself: renaming a copy over it would cut hard links and drop its owner and attributes. */
export async function writeInPlace(path: string, content: Buffer): Promise<void> {
  const file = await fs.open(path, 'r+').catch((error) => {
    if (systemCode(error) !== 'ENOENT') throw error;
  });
  if (!file) return create(path, content);
  try {
    await overwrite(file, content);
  } finally {
    await file.close();
  }
}

async function create(path: string, content: Buffer): Promise<void> {
  await fs.mkdir(dirname(path), { recursive: true });
  const file = await fs.open(path, 'wx');
  try {
    await writeAt(file, content, 0);
  } catch (error) {
    await fs.unlink(path);
    throw error;
  } finally {
    await file.close();
  }
}

async function overwrite(file: FileHandle, content: Buffer): Promise<void> {
  const old = await file.readFile();
  try {
    // The part that needs new space goes first, so a full disk fails before any old byte has changed.
    await writeAt(file, content.subarray(old.length), old.length);
    await writeAt(file, content.subarray(0, old.length), 0);
    await file.truncate(content.length);
  } catch (error) {
    await file.truncate(old.length);
    await writeAt(file, old, 0);
    throw error;
  }
}

async function writeAt(file: FileHandle, bytes: Buffer, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}
