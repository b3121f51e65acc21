import type { TurnEnd } from '../../protocol/events.ts';
import { withAttachments } from '../attachments/chips.ts';
import type { Handlers } from '../session/handlers.ts';
import type { UiState } from '../state.ts';
import {
  commandOutputBlock,
  compactionBlock,
  diffCard,
  droppedBlock,
  errorBlock,
  noteBlock,
  promptBlock,
  warningBlock,
} from './blocks.ts';
import { answerCard, callDetail, resultCard } from './tool-calls.ts';

export type Narrated = Pick<UiState, 'transcript' | 'session'>;

/** A failed turn has already shown its error. */
const ENDINGS: Partial<Record<TurnEnd, string>> = {
  interrupted: 'Interrupted',
  timeout: 'Timed out',
  denied: 'Stopped, because too many calls were denied',
};
/** The card of the refused call says the same. */
const REFUSALS = ['mode_denied', 'approval_denied', 'approval_timeout'];

/** These see the session as it was before the event. */
export const transcriptHandlers: Handlers<Narrated> = {
  'turn.started': ({ transcript }, { prompt, attachments }) =>
    transcript.add(withAttachments(promptBlock(prompt), attachments)),
  'turn.done': ({ transcript, session }, { turnId, reason }) => {
    if (!session.turns.some((turn) => turn.turnId === turnId)) return;
    if (session.turns.length === 1) transcript.settle();
    const ending = ENDINGS[reason];
    if (ending) transcript.add(noteBlock(ending));
  },
  'turn.dequeued': ({ transcript, session }, { reason, queued }) => {
    if (reason === 'dropped' && queued === 0) transcript.add(droppedBlock(session.dropped + 1));
  },
  'reasoning.delta': ({ transcript }, { text }) => transcript.think(text),
  'message.delta': ({ transcript }, { text }) => transcript.say(text),
  'message.done': ({ transcript }, { text, role }) =>
    role === 'assistant' ? transcript.endReply(text) : transcript.add(commandOutputBlock(text)),
  'message.reset': ({ transcript }) => {
    if (transcript.abandonReply()) transcript.add(noteBlock('The reply broke off and starts again'));
  },
  'tool.call': ({ transcript, session }, call) => {
    const typed = session.turns.some(
      ({ command, prompt }) => command === '!' && prompt.endsWith(String(call.args.command)),
    );
    if (!typed) transcript.endReply();
    transcript.calls.running.set(call.callId, { ...call, typed });
  },
  'tool.progress': ({ transcript }, { callId, tail }) => {
    const call = transcript.calls.running.get(callId);
    if (call) call.tail = tail;
  },
  diff: ({ transcript }, { callId, path, patch }) => {
    const call = transcript.calls.running.get(callId);
    if (call) call.diffShown = true;
    transcript.addCard(diffCard(path, patch));
  },
  'tool.result': ({ transcript }, result) => {
    const call = transcript.calls.running.get(result.callId) ?? { callId: result.callId, name: result.name, args: {} };
    transcript.calls.running.delete(result.callId);
    if (result.ok && call.diffShown) return;
    if (result.ok && call.name === 'ask_user') transcript.add(answerCard(call, result));
    else if (result.ok && !call.typed) transcript.calls.fold(call, result.output);
    else transcript.add(resultCard(call, result));
    transcript.addDetail(callDetail(call, result));
  },
  compaction: ({ transcript }, { before, after }) => transcript.add(compactionBlock(before, after)),
  notice: ({ transcript }, { message }) => transcript.add(warningBlock(message)),
  error: ({ transcript }, { code, message }) => {
    if (!REFUSALS.includes(code) || !transcript.calls.current) transcript.add(errorBlock(message));
  },
};
