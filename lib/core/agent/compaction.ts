import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import type { StoredPayloads } from '../../protocol/events.ts';
import type { Endpoint, Message } from '../providers/provider.ts';
import { contextUse, priced, windowOf } from '../session/context.ts';
import type { Session } from '../session/session.ts';
import { abridge, messagesOf, type Step, stepTokens } from '../session/steps.ts';
import { BYTES_PER_TOKEN } from '../session/token-estimate.ts';
import { head } from '../tools/bounds.ts';
import { SUMMARY_PROMPT, summaryRequest } from './prompts.ts';
import { requestReply } from './request-reply.ts';

/** Shares of the window: for the messages kept as they are, for one piece of transcript, and for the summary. */
const KEPT_SHARE = 0.4;
const PIECE_SHARE = 0.5;
const SUMMARY_SHARE = 0.2;
const SUMMARY_WORDS = 1500;
const TOOL_TEXT_CHARS = 2000;
const SMALLEST_PIECE_BYTES = 500;

export interface CompactionRequest {
  auto: boolean;
  instructions?: string;
  /** Steps from this record on belong to the running turn, and are kept whatever their size. */
  keepFrom?: number;
}

/** Replaces all but the newest messages with a summary. Nothing changes unless the whole summary was written. */
export async function compact(
  session: Session,
  endpoint: Endpoint,
  { auto, instructions, keepFrom = Number.POSITIVE_INFINITY }: CompactionRequest,
  signal: AbortSignal,
): Promise<StoredPayloads['compaction'] | undefined> {
  const { state, log } = session;
  const window = await windowOf(session, endpoint);
  // In the estimate's own units, which is what steps are measured in.
  const room = window / state.tokensPerEstimate();
  const { steps } = state.conversation;
  const cut = firstKept(steps, keepFrom, session.settings().context.keepLastMessages, room * KEPT_SHARE);
  const older = steps.slice(0, cut);
  if (older.every((step) => 'user' in step && step.origin === 'summary')) return undefined;

  await session.hooks.beforeCompact(auto, instructions, signal);
  if (auto) log.broadcast('notice', { message: 'The context is nearly full; compacting the conversation…' });
  const before = state.predictTokens();
  const maxTokens = Math.min(session.settings().agent.max_tokens, Math.ceil(window * SUMMARY_SHARE));
  // Room for reasoning, and for languages that take several tokens a word.
  const maxWords = Math.min(Math.ceil(maxTokens / 5), SUMMARY_WORDS);
  const write = async (summary: string, piece: string): Promise<string> => {
    const messages: Message[] = [{ role: 'user', text: summaryRequest(summary, piece, maxWords, instructions) }];
    const request = {
      sessionId: session.id,
      system: SUMMARY_PROMPT,
      tools: [],
      messages,
      maxTokens,
      effort: 'low' as const,
    };
    const reply = await requestReply(session, endpoint, request, signal, { quiet: true });
    if (reply.usage) log.record('usage', priced(endpoint, reply.usage));
    if (reply.stop === 'end' && reply.text.trim()) return reply.text.trim();
    throw new SnowpeaError(
      'provider_error',
      'The model wrote no complete summary, so nothing was compacted. Try again, or another model.',
    );
  };
  const transcript = older.flatMap(messagesOf).map(transcribe).join('\n\n');
  const summary = await summariseInPieces(transcript, room * PIECE_SHARE * BYTES_PER_TOKEN, write);

  log.record('history.summarised', { summary, keepFrom: steps[cut]?.seq ?? state.seq + 1 });
  const context = await contextUse(session, endpoint);
  const kept = steps.slice(cut).flatMap(messagesOf).length;
  const result = { before, after: context.used, kept, summaryChars: summary.length, auto };
  log.recordTogether([
    ['compaction', result],
    ['context', context],
  ]);
  await session.hooks.afterCompact(signal);
  return result;
}

/** Keeps whole steps, up to `maxMessages` and `maxTokens`, and never more than half of what came before the turn. */
function firstKept(steps: Step[], keepFrom: number, maxMessages: number, maxTokens: number): number {
  const earlier = steps.filter(({ seq }) => seq < keepFrom);
  let cut = earlier.length;
  let messages = 0;
  let tokens = 0;
  for (const step of earlier.slice(Math.ceil(earlier.length / 2)).reverse()) {
    tokens += stepTokens(step);
    if (messages >= maxMessages || tokens > maxTokens) break;
    messages += messagesOf(step).length;
    cut--;
  }
  return cut;
}

function transcribe(message: Message): string {
  if (message.role === 'user') return `[user]\n${message.text}`;
  if (message.role === 'tool') return `[result of ${message.name}]\n${abridge(message.text, TOOL_TEXT_CHARS)}`;
  const calls = message.calls.map(
    ({ name, args }) => `[call ${name}] ${abridge(JSON.stringify(args), TOOL_TEXT_CHARS)}`,
  );
  return ['[assistant]', message.text, ...calls].filter(Boolean).join('\n');
}

/** Folds the transcript into one summary, a piece at a time, with smaller pieces whenever one is refused. */
async function summariseInPieces(
  transcript: string,
  firstPieceBytes: number,
  write: (summary: string, piece: string) => Promise<string>,
): Promise<string> {
  let pieceBytes = Math.max(firstPieceBytes, SMALLEST_PIECE_BYTES);
  let summary = '';
  for (let rest = transcript; rest; ) {
    const candidate = head(rest, Math.floor(pieceBytes));
    const piece = head(candidate, Math.ceil(candidate.length * Math.min(1, pieceBytes / Buffer.byteLength(candidate))));
    try {
      summary = await write(summary, piece);
      rest = rest.slice(piece.length);
    } catch (error) {
      pieceBytes = Buffer.byteLength(piece) / 2;
      if (describeFailure(error).code !== 'context_overflow' || pieceBytes < SMALLEST_PIECE_BYTES) throw error;
    }
  }
  return summary;
}
