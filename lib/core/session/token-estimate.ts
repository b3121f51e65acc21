import type { Message } from '../providers/provider.ts';

/** Bytes rather than characters, since Korean or Chinese text takes about a token for each character. */
export const BYTES_PER_TOKEN = 4;
/** An image at the largest size that is sent. */
const MEDIA_TOKENS = 1600;
/** Role, call id and the vendor's own framing. */
const MESSAGE_TOKENS = 12;

export const textTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

export function messageTokens(message: Message): number {
  const extra =
    message.role === 'assistant'
      ? message.calls.reduce((sum, call) => sum + textTokens(JSON.stringify(call)), 0)
      : (message.media?.length ?? 0) * MEDIA_TOKENS;
  return MESSAGE_TOKENS + textTokens(message.text) + extra;
}
