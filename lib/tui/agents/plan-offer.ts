import type { Mode } from '../../protocol/modes.ts';
import type { App } from '../app.ts';
import { menu } from '../dialogs/menu.ts';
import type { Handlers } from '../session/handlers.ts';

const OFFER = 'plan';
const PROMPT = 'Carry out the plan.';

async function offer(app: App): Promise<void> {
  const { dialogs, draft } = app.state;
  const question = menu<Mode | undefined>({
    title: 'Carry out this plan?',
    // No letter picks, and Enter alone changes nothing.
    items: [
      { label: 'Keep planning', value: undefined },
      { label: 'Yes, in accept mode', detail: 'edits run, commands ask', value: 'accept' },
      { label: 'Yes, in auto mode', detail: 'commands run too', value: 'auto' },
    ],
    verb: 'confirm',
    wraps: false,
  });
  const mode = await app.ask<Mode | undefined>(
    (done) => ({
      ...question(done),
      // Writing on is an answer too, and none of it may be lost.
      givesWayTo: ({ name }) =>
        ['shift+tab', 'ctrl+p'].includes(name) ||
        (dialogs.focused ? ['text', 'paste'].includes(name) : name === 'enter' && draft.text !== ''),
    }),
    OFFER,
  );
  if (!mode) return;
  await app.conversation.setMode(() => mode);
  await app.conversation.send(PROMPT);
}

export const withdrawPlanOffer = ({ state }: App): void => state.dialogs.withdraw((id) => id === OFFER);

/** For live events only. They see the session as it was before the event. */
export const planHandlers: Handlers<App> = {
  'turn.started': withdrawPlanOffer,
  'mode.changed': withdrawPlanOffer,
  'turn.done': (app, { turnId, reason }) => {
    const { mode, turns, queue } = app.state.session;
    const hasPlan = turns.length === 1 && turns[0]?.turnId === turnId && turns[0].replied && reason === 'complete';
    if (mode === 'plan' && hasPlan && queue.length === 0 && !app.options.approveNone) app.attempt(offer(app));
  },
};
