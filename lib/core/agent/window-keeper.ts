import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import type { Endpoint, Reply } from '../providers/provider.ts';
import { windowOf } from '../session/context.ts';
import type { Session } from '../session/session.ts';
import { type Step, shortened, stepTokens } from '../session/steps.ts';
import { BYTES_PER_TOKEN } from '../session/token-estimate.ts';
import { compact } from './compaction.ts';

/** Shortening starts a new prefix and so a cold cache; going well below the limit makes it rare. */
const SHORTEN_TO_SHARE = 0.6;
/** The most that is held back for the reply. Small enough that compaction, at 85%, comes before shortening. */
const REPLY_SHARE = 0.14;
const STUB_CHARS = 240;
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
    let compacted = false;
    if (this.mayCompact && state.predictTokens() > threshold && !this.promptAloneExceeds(window)) {
      this.mayCompact = false;
      compacted = await this.tryCompacting();
    }
    return (state.predictTokens() > limit && this.shorten(limit)) || compacted;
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

  /** Then no summary would help, and none should be paid for. */
  private promptAloneExceeds(window: number): boolean {
    const prompt = this.session.state.conversation.steps.find(({ seq }) => seq === this.turnStart);
    return prompt !== undefined && stepTokens(prompt) > window;
  }

  /** Cuts old results to stubs, oldest first. The newest step is cut last, and only as far as it must be. */
  private shorten(limit: number): boolean {
    const { state, log } = this.session;
    const saving = (step: Step, maxChars: number): number =>
      (stepTokens(step) - stepTokens(shortened(step, maxChars))) * state.tokensPerEstimate();
    const before = state.conversation.estimateTokens();
    const newest = state.conversation.steps.findLast((step) => saving(step, STUB_CHARS) > 0);
    if (!newest) return false;

    const attached = this.attachedTokens();
    let excess = state.predictTokens() - limit * SHORTEN_TO_SHARE;
    let through: number | undefined;
    for (const step of state.conversation.steps) {
      if (excess <= 0 || step === newest) break;
      const saved = saving(step, STUB_CHARS);
      excess -= saved;
      if (saved > 0) through = step.seq;
    }
    if (through !== undefined) log.record('history.shortened', { through, maxChars: STUB_CHARS });

    const over = state.predictTokens() - limit;
    if (over > 0) {
      let maxChars = STUB_CHARS;
      // An image's saving is the same at any length, so the step's own size is the bound.
      const whole = stepTokens(newest) * BYTES_PER_TOKEN;
      while (maxChars < whole && saving(newest, maxChars * 2) >= over) maxChars *= 2;
      log.record('history.shortened', { through: newest.seq, maxChars });
    }
    if (!this.answered && this.attachedTokens() < attached) {
      const message = `What you attached is too large for ${this.endpoint.model}, which gets only a part of it.`;
      log.broadcast('notice', { message });
    }
    return state.conversation.estimateTokens() < before;
  }

  /** Before the first answer, all that follows the prompt came with it. */
  private attachedTokens(): number {
    const { steps } = this.session.state.conversation;
    return steps.reduce((sum, step) => sum + (step.seq > this.turnStart ? stepTokens(step) : 0), 0);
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
