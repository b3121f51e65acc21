import { SnowpeaError } from '../../protocol/errors.ts';
import type { Question } from '../../protocol/questions.ts';
import { newId } from '../store/ids.ts';
import type { Session } from './session.ts';

const GO_ON = 'Do not ask again: choose what is most reasonable and say so, or end your turn with the question.';

/** What the model has asked the user, and waits for. The first answer wins. */
export class Questions {
  private readonly session: Session;
  private readonly open = new Map<string, { question: Question; settle(answer: string | Error): void }>();

  constructor(session: Session) {
    this.session = session;
  }

  get pending(): Question[] {
    return [...this.open.values()].map(({ question }) => this.session.log.secrets.clean(question));
  }

  async ask(text: string, options: string[], signal: AbortSignal): Promise<string> {
    const { log, surface } = this.session;
    const nobody = new SnowpeaError('not_found', `Nobody is there to answer. ${GO_ON}`);
    if (surface !== 'tui') throw nobody;
    signal.throwIfAborted();
    const question = { questionId: newId('q'), text, options: options.filter((option) => option.trim()) };
    const { questionId } = question;
    const answer = await new Promise<string | Error>((resolve) => {
      const settle = (outcome: string | Error): void => {
        this.open.delete(questionId);
        clearInterval(timer);
        signal.removeEventListener('abort', cancel);
        resolve(outcome);
      };
      const cancel = (): void => settle(new Error('Interrupted.'));
      // Whoever is attached may think for as long as they like.
      const timer = setInterval(
        () => log.listeners.size === 0 && settle(nobody),
        this.session.settings().approvals.timeoutSec * 1000,
      );
      signal.addEventListener('abort', cancel);
      this.open.set(questionId, { question, settle });
      log.broadcast('question.asked', question);
      this.session.hooks.notify('elicitation_dialog', 'snowpea has a question');
    });
    log.broadcast('question.resolved', { questionId });
    if (typeof answer !== 'string') throw answer;
    return answer.trim() ? `The user answered: ${answer}` : `The user chose not to answer. ${GO_ON}`;
  }

  /** False when the question is not open here. */
  answer(questionId: string, answer: string): boolean {
    const entry = this.open.get(questionId);
    entry?.settle(answer);
    return entry !== undefined;
  }
}
