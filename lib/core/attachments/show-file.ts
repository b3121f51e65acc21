import { basename } from 'node:path';
import { formatSize } from '../tools/bounds.ts';
import type { Located } from '../tools/paths.ts';
import type { ToolContext, ToolOutcome } from '../tools/tool.ts';
import { prepareMedia, requireSmallEnough, storeMedia } from './media.ts';

/** The result of reading an image or PDF. */
export async function showFile(file: Located, mime: string, context: ToolContext): Promise<ToolOutcome> {
  requireSmallEnough(file.name, file.size);
  const prepared = await prepareMedia(file.name, { mime, content: await context.backend.read(file.path) });
  const media = storeMedia(context.mediaFolder, basename(file.name), prepared);
  return { output: `[${mime}, ${formatSize(file.size)}]`, error: null, media };
}
