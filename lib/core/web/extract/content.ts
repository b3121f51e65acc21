import { systemCode } from '../../../protocol/errors.ts';
import { type Download, type ResponseHead, webError } from '../download.ts';

const HTML = /^(text\/html|application\/xhtml\+xml)$/;
const TEXT = /^text\/|^application\/(x-)?(json|ndjson|xml|javascript|typescript|yaml|toml|sh|sql)$|\+(json|xml)$/;
/** Servers give these to any file they do not know, source code included. */
const UNDECLARED = /^((application|binary)\/octet-stream)?$/;
/** Browsers look at 1 KB, and then restart if a later tag disagrees. */
const DECLARATION_BYTES = 16_384;
const BYTE_ORDER_MARKS = { 'utf-8': '\xef\xbb\xbf', 'utf-16le': '\xff\xfe', 'utf-16be': '\xfe\xff' };

const mediaType = ({ header }: ResponseHead): string =>
  header('content-type')
    .replace(/[;,].*/, '')
    .trim()
    .toLowerCase();

export const mayBeText = (head: ResponseHead): boolean =>
  [HTML, TEXT, UNDECLARED].some((kind) => kind.test(mediaType(head)));

/** The body as text, in the charset that it declares. Throws for what is not text. */
export function readText(response: Download, url: URL): { text: string; isHtml: boolean } {
  const type = mediaType(response);
  const start = response.body.toString('latin1', 0, DECLARATION_BYTES);
  const isHtml = HTML.test(type) || (UNDECLARED.test(type) && /^\W*<(!doctype html|html)\b/i.test(start));
  const inMeta = isHtml ? /<meta\s[^<>]*?charset\s*=\s*["']?([\w:-]+)/i.exec(start)?.[1] : undefined;
  const charsets = [
    Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => start.startsWith(mark))?.[0],
    /charset\s*=\s*["']?([\w:-]+)/i.exec(response.header('content-type'))?.[1],
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    (inMeta ?? /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(start)?.[1])?.replace(/^utf-16.*/i, 'utf-8'),
  ];
  const decoder = charsets.map(decoderFor).find(Boolean) ?? new TextDecoder();
  // Without `stream`, Node 20 and 22 decode windows-1252 as Latin-1, and lose its quotes and dashes.
  const text = decoder.decode(response.body, { stream: true }) + decoder.decode();
  if (mayBeText(response) && !text.slice(0, DECLARATION_BYTES).includes('\0')) return { text, isHtml };
  throw webError(`${url.href} is a binary file (${type || 'no type given'}). Download it with shell if it is needed.`);
}

function decoderFor(charset: string | undefined): InstanceType<typeof TextDecoder> | undefined {
  try {
    return charset ? new TextDecoder(charset) : undefined;
  } catch (error) {
    if (systemCode(error) === 'ERR_ENCODING_NOT_SUPPORTED') return undefined;
    throw error;
  }
}
