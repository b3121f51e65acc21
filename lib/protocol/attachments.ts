import * as z from 'zod/mini';
import { returns } from './method.ts';

/** A file that went with a prompt. `bytes` is the size of the original. */
export interface AttachedFile {
  name: string;
  mime: string;
  bytes: number;
}

/** An image or PDF as the model gets it. Its bytes are kept under the session, named by their hash. */
export interface StoredMedia extends AttachedFile {
  sha256: string;
}

export const attachmentMethods = {
  /** Fails as `session.prompt` would for a file that is missing, too large or a secret. Reads no content. */
  'attachment.check': returns()(z.object({ sessionId: z.string(), path: z.string() })),
  /** Saves the image on the client's clipboard. The file goes with the client, or with the session. */
  'attachment.fromClipboard': returns<{ path: string }>()(z.object({ sessionId: z.string() })),
};
