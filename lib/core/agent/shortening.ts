import type { Session } from '../session/session.ts';
import { hasCalls, type Step, shortened, stepTokens } from '../session/steps.ts';
import { BYTES_PER_TOKEN } from '../session/token-estimate.ts';

/** Any change starts a new prefix and so a cold cache; going well below the limit makes that rare. */
const TARGET_SHARE = 0.6;
/** The share of the limit that stubs may take before the oldest are dropped. */
const STUBS_SHARE = 0.4;
const STUB_CHARS = 240;

/** Brings the next request under `limit` tokens without asking a model, losing the oldest first. False if it cannot. */
export function shortenHistory(session: Session, limit: number): boolean {
  const { conversation } = session.state;
  const before = conversation.estimateTokens();
  stubOldResults(session, limit * TARGET_SHARE);
  dropOldStubs(session, limit * STUBS_SHARE);
  cutUnseen(session, limit);
  return conversation.estimateTokens() < before;
}

/** The model has not seen the last reply's results yet, nor anything after them. */
function split({ state: { conversation } }: Session): { seen: Step[]; unseen: Step[] } {
  const { steps } = conversation;
  const cut = Math.max(
    0,
    steps.findLastIndex((step) => 'reply' in step),
  );
  return { seen: steps.slice(0, cut), unseen: steps.slice(cut) };
}

function saving({ state }: Session, steps: Step[], maxChars: number): number {
  const saved = steps.reduce((sum, step) => sum + stepTokens(step) - stepTokens(shortened(step, maxChars)), 0);
  return saved * state.tokensPerEstimate();
}

function stubOldResults(session: Session, target: number): void {
  let excess = session.state.predictTokens() - target;
  let through: number | undefined;
  for (const step of split(session).seen) {
    if (excess <= 0) break;
    const saved = saving(session, [step], STUB_CHARS);
    excess -= saved;
    if (saved > 0) through = step.seq;
  }
  if (through !== undefined) session.log.record('history.shortened', { through, maxChars: STUB_CHARS });
}

function dropOldStubs(session: Session, allowed: number): void {
  const calls = split(session).seen.filter(hasCalls);
  const stubTokens = calls.reduce((sum, step) => sum + stepTokens(shortened(step, STUB_CHARS)), 0);
  const last = calls[Math.floor((calls.length * 2) / 3)];
  if (last && stubTokens * session.state.tokensPerEstimate() > allowed) {
    session.log.record('history.dropped', { through: last.seq });
  }
}

/** All of it gets the same length: the longest that fits. */
function cutUnseen(session: Session, limit: number): void {
  const { unseen } = split(session);
  const over = session.state.predictTokens() - limit;
  const last = unseen.at(-1);
  if (!last || over <= 0 || saving(session, unseen, STUB_CHARS) <= 0) return;
  let maxChars = STUB_CHARS;
  // An image's saving is the same at any length, so the size of the text is the bound.
  const whole = unseen.reduce((sum, step) => sum + stepTokens(step), 0) * BYTES_PER_TOKEN;
  while (maxChars < whole && saving(session, unseen, Math.ceil(maxChars * 1.25)) >= over)
    maxChars = Math.ceil(maxChars * 1.25);
  session.log.record('history.shortened', { through: last.seq, maxChars });
  const message =
    "The newest results or attachments are too large for the model's window, so it gets only a part of them.";
  session.log.broadcast('notice', { message });
}
