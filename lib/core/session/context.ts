import { contextWindow } from '../providers/models.ts';
import type { Endpoint, Message, ModelRequest, Reply } from '../providers/provider.ts';
import type { Session } from './session.ts';

/** Bytes rather than characters, since Korean or Chinese text takes about a token for each character. */
const BYTES_PER_TOKEN = 3.5;

const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

function messageTokens(message: Message): number {
  return (
    estimateTokens(message.text) + (message.role === 'assistant' ? estimateTokens(JSON.stringify(message.calls)) : 0)
  );
}

/** Tells clients how full the window is after `reply`. */
export async function reportContext(
  session: Session,
  endpoint: Endpoint,
  request: ModelRequest,
  reply: Reply,
): Promise<void> {
  const used = reply.usage
    ? reply.usage.inputTokens + reply.usage.outputTokens
    : session.state.conversation
        .messages()
        .reduce(
          (sum, message) => sum + messageTokens(message),
          estimateTokens(request.system + JSON.stringify(request.tools)),
        );
  const window = await contextWindow(endpoint, session.settings());
  const percent = window && Math.round((used / window) * 100);
  const { provider, model } = endpoint;
  session.log.record('context', { used, window, percent, estimated: !reply.usage, provider, model });
}
