import type { ContextUse, ModelChoice, Payloads, Usage } from '../../protocol/events.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { Handlers } from './handlers.ts';

export type Link = 'connecting' | 'connected' | 'disconnected';

export type Turn = Payloads['turn.started'] & {
  startedAt: number;
  outputTokens: number;
  /** Streamed since the vendor last reported usage. */
  uncountedCharacters: number;
  /** The last thing that the model did was to say something. */
  replied?: boolean;
};

export interface WaitingPrompt {
  turnId?: string;
  text: string;
}

/** Lists and records are replaced, not changed, because views compare them by identity. */
export interface SessionState {
  link: Link;
  /** Empty, and `mode` undefined, until the daemon has opened a session. */
  sessionId: string;
  workdir: string;
  mode: Mode | undefined;
  model: ModelChoice | null;
  usage: Usage;
  context: ContextUse | null;
  shells: number;
  /** A session is saved, and so can be resumed, once it has had a prompt. */
  saved: boolean;
  /** A command may run beside a model's turn; the oldest is first. */
  turns: Turn[];
  queue: WaitingPrompt[];
  /** Entered before the session was ready for them. */
  unsent: WaitingPrompt[];
  /** How many of the queue that is being emptied have gone so far. */
  dropped: number;
  approvals: number;
  questions: number;
  retry: (Payloads['retry'] & { at: number }) | undefined;
}

/** The part of the state that describes work under way. */
export const AT_REST = {
  turns: [],
  queue: [],
  dropped: 0,
  shells: 0,
  retry: undefined,
} satisfies Partial<SessionState>;

/** What the turn needs from the user, if anything. */
export const awaited = ({ approvals, questions }: SessionState): string | undefined =>
  approvals > 0 ? 'approval' : questions > 0 ? 'your answer' : undefined;

export function initialSession(workdir: string): SessionState {
  const usage = { inputTokens: 0, outputTokens: 0 };
  const unknown = { sessionId: '', mode: undefined, model: null, context: null };
  return {
    ...AT_REST,
    ...unknown,
    link: 'connecting',
    workdir,
    usage,
    saved: false,
    unsent: [],
    approvals: 0,
    questions: 0,
  };
}

function streamed(session: SessionState, { text }: { text: string }): void {
  session.retry = undefined;
  if (session.turns[0]) session.turns[0].uncountedCharacters += text.length;
}

export const sessionHandlers: Handlers<SessionState> = {
  'turn.started': (session, started, { ts }) => {
    session.turns = [
      ...session.turns,
      { ...started, startedAt: Date.parse(ts), outputTokens: 0, uncountedCharacters: 0 },
    ];
    session.saved ||= !started.command || started.command === '!';
  },
  'turn.done': (session, { turnId }) => {
    session.turns = session.turns.filter((turn) => turn.turnId !== turnId);
    if (session.turns.length === 0) session.retry = undefined;
  },
  'turn.queued': (session, { turnId, prompt }) => {
    session.queue = [...session.queue, { turnId, text: prompt }];
  },
  'turn.dequeued': (session, { turnId, reason, queued }) => {
    session.queue = session.queue.filter((prompt) => prompt.turnId !== turnId);
    session.dropped = reason === 'dropped' && queued > 0 ? session.dropped + 1 : 0;
  },
  'message.done': ({ turns }, { role, text }) => {
    if (turns[0] && role === 'assistant') turns[0].replied = text.trim() !== '';
  },
  'message.delta': streamed,
  'reasoning.delta': streamed,
  usage: (session, { inputTokens, outputTokens }) => {
    const { usage, turns } = session;
    session.usage = { inputTokens: usage.inputTokens + inputTokens, outputTokens: usage.outputTokens + outputTokens };
    if (!turns[0]) return;
    turns[0].outputTokens += outputTokens;
    turns[0].uncountedCharacters = 0;
  },
  retry: (session, retry) => Object.assign(session, { retry: { ...retry, at: Date.now() + retry.delayMs } }),
  'tool.call': (session) => {
    session.retry = undefined;
    if (session.turns[0]) session.turns[0].replied = false;
  },
  context: (session, context) => Object.assign(session, { context }),
  'mode.changed': (session, { mode }) => Object.assign(session, { mode }),
  'model.changed': (session, model) => Object.assign(session, { model }),
  'processes.changed': (session, { running }) => Object.assign(session, { shells: running }),
};
