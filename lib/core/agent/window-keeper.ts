import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import type { Endpoint, Reply } from '../providers/provider.ts';
import { windowOf } from '../session/context.ts';
import type { Session } from '../session/session.ts';
import { stepTokens } from '../session/steps.ts';
import { compact } from './compaction.ts';
import { shortenHistory } from './shortening.ts';

/** The most that is held back for the reply. Small enough that compaction, at 85%, comes before shortening. */
const REPLY_SHARE = 0.14;
/** After a refusal, the window is taken to be this share of the request that did not fit. */
const SHARE_OF_REFUSED = 0.8;

/** Keeps the requests of one turn inside the model's window: by compacting before the first, by shortening after. */
export class WindowKeeper {
  private readonly session: Session;
  private readonly endpoint: Endpoint;
  private readonly signal: AbortSignal;
  /** The record of the turn's prompt. */
  private readonly turnStart: number;
  private ceiling = Number.POSITIVE_INFINITY;
  private mayCompact: boolean;
  private answered = false;

  constructor(session: Session, endpoint: Endpoint, signal: AbortSignal) {
    this.session = session;
    this.endpoint = endpoint;
    this.signal = signal;
    const prompt = session.state.conversation.steps.findLast((step) => 'user' in step && step.origin === 'prompt');
    this.turnStart = prompt?.seq ?? session.state.seq;
    this.mayCompact = session.settings().context.autoCompact;
  }

  /** Makes room, then calls `ask`; again with more room for as long as the vendor says that it does not fit. */
  async send(ask: () => Promise<Reply>): Promise<Reply> {
    await this.makeRoom();
    for (;;) {
      try {
        const reply = await ask();
        this.answered = true;
        this.mayCompact = false;
        return reply;
      } catch (error) {
        if (describeFailure(error).code !== 'context_overflow') throw error;
        this.ceiling = Math.min(this.ceiling, this.session.state.predictTokens()) * SHARE_OF_REFUSED;
        if (!(await this.makeRoom())) throw this.giveUp();
      }
    }
  }

  /** True when it changed the history. */
  private async makeRoom(): Promise<boolean> {
    const { session, endpoint } = this;
    const { state } = session;
    const { context, agent } = session.settings();
    const window = Math.min(await windowOf(session, endpoint), this.ceiling);
    const limit = window - Math.min(agent.max_tokens, window * REPLY_SHARE);
    const threshold = (window * context.autoCompactPercent) / 100;
    if (!this.answered && this.promptAloneExceeds(window)) return false;
    let compacted = false;
    if (this.mayCompact && state.predictTokens() > threshold) {
      this.mayCompact = false;
      compacted = await this.tryCompacting();
    }
    return (state.predictTokens() > limit && shortenHistory(session, limit)) || compacted;
  }

  /** A model that cannot summarise must not block every later prompt; shortening may still make room. */
  private async tryCompacting(): Promise<boolean> {
    const { session, endpoint, signal } = this;
    try {
      return (await compact(session, endpoint, { auto: true, keepFrom: this.turnStart }, signal)) !== undefined;
    } catch (error) {
      signal.throwIfAborted();
      session.log.broadcast('notice', { message: `Could not compact. ${describeFailure(error).message}` });
      return false;
    }
  }

  /** Then no summary would help: none should be paid for, and the history should stay as it is. */
  private promptAloneExceeds(window: number): boolean {
    const { state } = this.session;
    const prompt = state.conversation.steps.find(({ seq }) => seq === this.turnStart);
    return (state.conversation.prefixTokens() + (prompt ? stepTokens(prompt) : 0)) * state.tokensPerEstimate() > window;
  }

  private giveUp(): SnowpeaError {
    const window = `the context window of ${this.endpoint.model}`;
    if (this.answered) {
      return new SnowpeaError(
        'context_overflow',
        `The conversation no longer fits ${window}. Run /compact, then say "continue".`,
      );
    }
    // Left in the history, it would make every later request too large as well.
    this.session.log.record('history.withdrawn', { from: this.turnStart });
    const next = 'Shorten the prompt, run /compact, or choose a model with a larger window.';
    return new SnowpeaError(
      'context_overflow',
      `The prompt does not fit ${window}, and was not added to the conversation. ${next}`,
    );
  }
}
