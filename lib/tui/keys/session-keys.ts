import { MODES, type Mode } from '../../protocol/modes.ts';
import type { App } from '../app.ts';
import { showHelp } from '../commands/help.ts';
import { pager } from '../dialogs/pager.ts';
import type { Binding } from './binding.ts';
import { submit } from './submit.ts';

const WHEEL_ROWS = 3;
/** What the bottom of the screen takes, and a little overlap between pages. */
const PAGE_MARGIN = 9;

let modeBeforePlan: Mode = 'accept';

function togglePlan(current: Mode): Mode {
  if (current === 'plan') return modeBeforePlan;
  modeBeforePlan = current;
  return 'plan';
}

const nextMode = (current: Mode): Mode => MODES[(MODES.indexOf(current) + 1) % MODES.length] ?? current;

function goUp({ state, history }: App): void {
  if (!state.draft.moveRow(-1)) history.step(state.draft, -1);
}

function goDown({ state, history }: App): void {
  state.summaryFocused = !state.draft.moveRow(1) && !history.step(state.draft, 1) && !state.dialogs.current;
}

function expand(app: App): unknown {
  const { draft, agents } = app.state;
  const { transcript } = agents.view ?? app.state;
  return draft.openChip() || (transcript.details.length > 0 && app.ask(pager([...transcript.details])));
}

export const sessionKeys: Binding[] = [
  { keys: ['enter'], run: submit, help: ['Enter', 'send, or confirm the selected option'] },
  {
    keys: ['escape'],
    run: (app) => app.conversation.interrupt(),
    help: ['Esc', 'interrupt the turn and drop the queue'],
  },
  {
    keys: ['shift+tab'],
    run: (app) => app.conversation.setMode(nextMode),
    help: ['Shift+Tab', 'cycle the mode: accept, auto, plan'],
  },
  {
    keys: ['ctrl+p'],
    run: (app) => app.conversation.setMode(togglePlan),
    help: ['Ctrl+P', 'turn plan mode on or off'],
  },
  { keys: ['up'], run: goUp, help: ['↑ / ↓', 'earlier prompts; ↓ past the newest goes to the mode row'] },
  { keys: ['down'], run: goDown },
  { keys: ['ctrl+o'], run: expand, help: ['Ctrl+O', 'expand the newest call or diff, or the paste at the caret'] },
  {
    keys: ['ctrl+d'],
    when: ({ state }) => !state.draft.text && state.session.turns.length === 0,
    run: (app) => app.quit(),
  },
  { keys: ['f1'], run: showHelp, help: ['F1', 'help'] },
  { keys: ['ctrl+l'], run: (app) => app.display.repaint(), help: ['Ctrl+L', 'draw the screen again'] },
];

const scrollsWhenEmpty = ({ display, state }: App): boolean =>
  Boolean(display.layout.scroll || state.agents.view) && !state.draft.text;

function byPages(pages: number): Binding['run'] {
  return ({ display, state }) => {
    const rows = state.agents.view?.page ?? Math.max(2, display.terminal.size.height - PAGE_MARGIN);
    display.scroll(Math.trunc(pages * rows));
  };
}

export const scrollKeys: Binding[] = [
  {
    keys: ['pageup'],
    run: byPages(-1),
    help: ['PgUp / PgDn', 'full screen: scroll, as do the wheel and, with no draft, Ctrl+U / Ctrl+D'],
  },
  { keys: ['pagedown'], run: byPages(1) },
  { keys: ['ctrl+u'], when: scrollsWhenEmpty, run: byPages(-0.5) },
  { keys: ['ctrl+d'], when: scrollsWhenEmpty, run: byPages(0.5) },
  { keys: ['wheelup'], run: ({ display }) => display.scroll(-WHEEL_ROWS) },
  { keys: ['wheeldown'], run: ({ display }) => display.scroll(WHEEL_ROWS) },
];
