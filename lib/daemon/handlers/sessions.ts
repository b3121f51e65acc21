import { preloadTransport } from '../../core/providers/stream.ts';
import { currentContext } from '../../core/session/context.ts';
import { submit } from '../../core/session/submit.ts';
import { listedWorkdir } from '../../core/session/workdir.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import { userHome } from '../../protocol/home.ts';
import type { Handlers } from '../dispatch.ts';

export const sessionHandlers = {
  'session.open': (request, { daemon: { core }, client }) =>
    core.sessions.open(request, client.env, (session, warnings) => {
      const { id: sessionId, workdir, mode, state, log } = session;
      const untrusted = core.settings.untrusted(workdir, userHome(client.env));
      const { events: stored, truncated } = request.replay ? log.recent() : { events: [], truncated: false };
      const events = request.replay ? session.turns.restate(stored) : [];
      client.attach(session, request.surface);
      // While the user types, or the script's prompt is on its way.
      setImmediate(preloadTransport);
      const { model, context } = state;
      const pendingApprovals = session.approvals.pending;
      const usage = { ...state.usage };
      return {
        sessionId,
        workdir,
        mode,
        model,
        usage,
        context,
        untrusted: untrusted.map(({ line }) => line),
        untrustedFiles: [...new Set(untrusted.map(({ file }) => file))],
        warnings,
        events,
        truncated,
        pendingApprovals,
        pendingQuestions: session.questions.pending,
        autoSpeak: core.settings.global.read().audio.tts.autoSpeak,
      };
    }),

  'session.leave'({ sessionId }, { client }) {
    client.leave(sessionId);
    return null;
  },

  'session.prompt'({ sessionId, ...prompt }, { client }) {
    const { session, surface, turnIds } = client.attachment(sessionId);
    return client.inOrder(async () => {
      const accepted = await submit(session, { ...prompt, env: client.env, surface });
      turnIds.add(accepted.turnId);
      return accepted;
    });
  },

  'session.interrupt'({ sessionId, reason = 'interrupted' }, { client }) {
    const { session, surface, turnIds } = client.attachment(sessionId);
    // A script that shares a session with a terminal stops only its own turn.
    void client.inOrder(() => void session.turns.stop(reason, surface === 'headless' ? turnIds : undefined));
    return null;
  },

  'session.setMode'({ sessionId, mode }, { client }) {
    client.attachment(sessionId).session.setMode(mode);
    return null;
  },

  'session.list': async ({ includeClosed, workdir, limit }, { daemon }) =>
    (await daemon.core.sessions.list({ includeClosed, workdir: listedWorkdir(workdir) })).slice(0, limit),

  'session.context': async (_params, { daemon }) =>
    (await Promise.all(daemon.core.sessions.all.map(currentContext))).filter((context) => context !== undefined),

  'session.delete': async ({ sessionId }, { daemon }) => ({
    deleted: await daemon.core.sessions.delete(sessionId.trim().toLowerCase()),
  }),

  'session.clear': ({ workdir }, { daemon }) => daemon.core.sessions.clear(listedWorkdir(workdir)),

  'approval.answer'({ requestId, allow, scope = 'once' }, { client }) {
    const decision = allow ? 'allow' : 'deny';
    for (const { session, surface } of client.attachments.values()) {
      if (session.approvals.answer(requestId, { decision, scope, by: surface })) return null;
    }
    throw new SnowpeaError('not_found', 'That approval has already been answered, or has timed out.');
  },

  'question.answer'({ questionId, answer }, { client }) {
    for (const { session } of client.attachments.values())
      if (session.questions.answer(questionId, answer)) return null;
    throw new SnowpeaError('not_found', 'That question is no longer open.');
  },
} satisfies Partial<Handlers>;
