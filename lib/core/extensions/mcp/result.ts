import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { StoredMedia } from '../../../protocol/attachments.ts';
import { mediaType } from '../../attachments/file-type.ts';
import { newId } from '../../store/ids.ts';
import { contentBudget, formatSize, head } from '../../tools/bounds.ts';
import type { ToolContext, ToolOutcome } from '../../tools/tool.ts';
import type { Server } from './server.ts';

export async function outcomeOf(result: CallToolResult, server: Server, context: ToolContext): Promise<ToolOutcome> {
  const { content, structuredContent, isError } = result;
  const parts = content.map(textOf);
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text')) {
    parts.push(JSON.stringify(structuredContent));
  }
  const image = isError ? undefined : content.find((block) => block.type === 'image');
  const media =
    image &&
    (await storeImage(image.data, server, context).catch(
      (error) => void parts.push(`[The image is not shown: ${error.message}]`),
    ));
  if (media && content.some((block) => block.type === 'image' && block !== image))
    parts.push('[Only the first image is shown.]');
  const text = await bounded(context.mask(server.secrets.mask(parts.join('\n'))), context);
  if (media) return { output: text, error: null, media };
  return isError ? { output: '', error: text || `MCP server ${server.launch.name} reported a failure.` } : text;
}

export function textOf(block: ContentBlock): string {
  const binary = (what: string | undefined, base64: string): string =>
    `[${what}, ${formatSize(Buffer.byteLength(base64, 'base64'))}]`;
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[${block.name}](${block.uri}) ${block.description ?? ''}`.trim();
  if (block.type !== 'resource') return binary(block.mimeType, block.data);
  const { resource } = block;
  return 'text' in resource ? `${resource.uri}:\n${resource.text}` : binary(resource.uri, resource.blob);
}

async function storeImage(base64: string, server: Server, { mediaFolder }: ToolContext): Promise<StoredMedia> {
  const { prepareMedia, requireSmallEnough, storeMedia } = await import('../../attachments/media.ts');
  const name = `image from ${server.launch.name}`;
  const content = Buffer.from(base64, 'base64');
  requireSmallEnough(name, content.length);
  const mime = mediaType(content);
  if (!mime) throw new Error('models take only PNG, JPEG, GIF and WebP.');
  return storeMedia(mediaFolder, name, await prepareMedia(name, { mime, content }));
}

/** A call may not be safe to repeat, so what does not fit is kept where the model can read it. */
async function bounded(text: string, { maxOutputChars, outputFolder, backend }: ToolContext): Promise<string> {
  if (text.length <= maxOutputChars) return text;
  const path = join(outputFolder, `${newId('mcp')}.txt`);
  const saved = await finished(backend.createPrivateFile(path).end(text)).then(
    () => ` The whole result is in ${path}`,
    () => '',
  );
  const shown = head(text, contentBudget(maxOutputChars));
  return `${shown}\n[${text.length - shown.length} more characters.${saved}]`;
}
