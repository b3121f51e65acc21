import { SnowpeaError } from '../../protocol/errors.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import type { App } from '../app.ts';
import type { Item } from '../dialogs/list.ts';
import { menu } from '../dialogs/menu.ts';
import { noteBlock } from '../transcript/blocks.ts';
import { ago, dateTime, oneLine } from '../views/format.ts';
import type { UiCommand } from './command.ts';

const LISTED_SESSIONS = 200;
const SHOWN_ID_LENGTH = 6;
/** In a narrower window the id and the date would leave the prompt no room. */
const FULL_ROWS_FROM = 60;

function whenIdle<Result>(app: App, task: () => Promise<Result>): Promise<Result> {
  return app.conversation.inOrder(() => {
    if (app.state.session.turns.length === 0) return task();
    throw new SnowpeaError(
      'busy',
      'Sessions cannot be changed during a turn. Wait for it, or press Esc to interrupt it.',
    );
  });
}

/** A long session takes a while to open. The status row says so, and prompts sent meanwhile are listed. */
async function switchTo(app: App, sessionId?: string): Promise<void> {
  const { session } = app.state;
  const wasConnected = session.link === 'connected';
  if (wasConnected) session.link = 'connecting';
  try {
    await whenIdle(app, () => app.conversation.switchTo(sessionId));
  } finally {
    if (wasConnected && session.link === 'connecting') session.link = 'connected';
  }
}

export function resumeOffered(app: App): Promise<void> {
  app.state.draft.take();
  return switchTo(app, app.conversation.offered);
}

function sessionItem({ sessionId, updatedAt, lastPrompt }: SessionSummary, width: number): Item<string> {
  const prompt = lastPrompt === null ? '(no prompt)' : oneLine(lastPrompt);
  const lead =
    width < FULL_ROWS_FROM
      ? ago(updatedAt)
      : `${oneLine(sessionId).slice(0, SHOWN_ID_LENGTH)}… · ${dateTime(updatedAt)}`;
  return { label: `${lead} · ${prompt}`, value: sessionId };
}

async function pickSession(app: App): Promise<void> {
  const { session, transcript } = app.state;
  const listed = await whenIdle(app, () =>
    app.daemon.call('session.list', { workdir: session.workdir, includeClosed: true, limit: LISTED_SESSIONS }),
  );
  const items = listed
    .filter(({ sessionId }) => sessionId !== session.sessionId)
    .map((summary) => sessionItem(summary, app.display.terminal.size.width));
  if (items.length === 0) return transcript.add(noteBlock('This directory has no other saved session'));
  const picker = menu({ items: [...items, { label: 'Cancel', value: '' }], verb: 'resume', searchable: true });
  app.pick(picker, (sessionId) => switchTo(app, sessionId));
}

export const sessionCommands: UiCommand[] = [
  { name: 'sessions', argsSchema: '', summary: 'pick a saved session of this directory', run: pickSession },
  {
    name: 'resume',
    argsSchema: '[id]',
    summary: 'reopen a saved session and replay it',
    run: (app, sessionId) => (sessionId ? switchTo(app, sessionId) : pickSession(app)),
  },
  { name: 'new', argsSchema: '', summary: 'start a new session', run: (app) => switchTo(app) },
];
