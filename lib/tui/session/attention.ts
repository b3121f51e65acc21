import type { ApprovalRequest } from '../../protocol/approvals.ts';
import { describeFailure } from '../../protocol/errors.ts';
import type { Question } from '../../protocol/questions.ts';
import type { App } from '../app.ts';
import { approvalDialog } from '../dialogs/approval.ts';
import { questionDialog } from '../dialogs/question.ts';
import type { Handlers } from './handlers.ts';

const LONG_TURN_MS = 10_000;
const APPROVAL = 'approval:';
const QUESTION = 'question:';

/** It timed out, or was answered elsewhere, just before. */
function ignoreClosed(error: unknown): void {
  if (describeFailure(error).code !== 'not_found') throw error;
}

export async function askApproval(app: App, request: ApprovalRequest): Promise<void> {
  const { session, dialogs } = app.state;
  const { requestId } = request;
  const answer = (params: { allow: boolean }): Promise<unknown> =>
    app.daemon.call('approval.answer', { requestId, ...params }).catch(ignoreClosed);
  if (app.options.approveNone) return void (await answer({ allow: false }));

  app.display.terminal.notifyIfUnfocused(`snowpea waits for approval: ${request.tool}`);
  session.approvals++;
  // A withdrawn dialog ends with no answer at all, which is not the same as a no.
  const given = await dialogs.raise<{ allow: boolean }>(APPROVAL + requestId, (done) =>
    approvalDialog(request)((scope) => done({ allow: scope !== undefined, ...(scope && { scope }) })),
  );
  session.approvals--;
  if (given) await answer(given);
}

export async function askQuestion(app: App, question: Question): Promise<void> {
  const { session, dialogs } = app.state;
  const { questionId } = question;
  app.display.terminal.notifyIfUnfocused('snowpea has a question');
  session.questions++;
  const answer = await dialogs.raise(QUESTION + questionId, questionDialog(question));
  session.questions--;
  if (answer !== undefined) await app.daemon.call('question.answer', { questionId, answer }).catch(ignoreClosed);
}

export const withdrawRequests = (app: App): void =>
  app.state.dialogs.withdraw((id) => id.startsWith(APPROVAL) || id.startsWith(QUESTION));

/** Live events that need the user. They see the session as it was before the event. */
export const attentionHandlers: Handlers<App> = {
  'approval.requested': (app, request) => app.attempt(askApproval(app, request)),
  'approval.resolved': (app, { requestId }) => app.state.dialogs.withdraw((id) => id === APPROVAL + requestId),
  'question.asked': (app, question) => app.attempt(askQuestion(app, question)),
  'question.resolved': (app, { questionId }) => app.state.dialogs.withdraw((id) => id === QUESTION + questionId),
  'turn.done': ({ state, display }, { turnId, reason }) => {
    const turn = state.session.turns.find((running) => running.turnId === turnId);
    if (!turn || Date.now() - turn.startedAt < LONG_TURN_MS || state.session.queue.length > 0) return;
    display.terminal.notifyIfUnfocused(reason === 'complete' ? 'snowpea has finished' : `snowpea stopped: ${reason}`);
  },
};
