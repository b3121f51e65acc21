import { promises as fs } from 'node:fs';
import { dirname } from 'node:path';
import type { Handlers } from '../dispatch.ts';

export const attachmentHandlers = {
  async 'attachment.check'({ sessionId, path }, { client }) {
    const { session } = client.attachment(sessionId);
    await (await import('../../core/attachments/capture.ts')).checkAttachment(session, session.resolve(path));
    return null;
  },

  async 'attachment.fromClipboard'({ sessionId }, { daemon, client }) {
    const folder = daemon.core.archive.folderOf(client.attachment(sessionId).session.id, 'tmp');
    const path = await (await import('../../core/attachments/clipboard.ts')).saveClipboardImage(folder, client.env);
    client.onClose(async () => {
      await fs.rm(dirname(path), { recursive: true, force: true });
      await fs.rmdir(folder);
    });
    return { path };
  },
} satisfies Partial<Handlers>;
