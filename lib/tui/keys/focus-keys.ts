import { MODES } from '../../protocol/modes.ts';
import type { App } from '../app.ts';
import { menu } from '../dialogs/menu.ts';
import { suspend } from '../job-control.ts';
import type { Binding } from './binding.ts';
import { submit } from './submit.ts';

export const processKeys: Binding[] = [
  { keys: ['ctrl+c'], run: (app) => app.quit(), help: ['Ctrl+C', 'exit; an unsent draft goes into the history'] },
  { keys: ['ctrl+z'], run: (app) => suspend(app.display), help: ['Ctrl+Z', 'suspend; fg comes back'] },
];

const dialogWaits = ({ state }: App): boolean => state.dialogs.waiting;

export const dialogKeys: Binding[] = [
  {
    keys: ['*'],
    when: ({ state }) => state.dialogs.focused,
    run: ({ state }, key) => state.dialogs.current?.press(key),
  },
  { keys: ['tab'], when: dialogWaits, run: ({ state }) => state.dialogs.focus() },
  // The question comes first: these neither answer it nor act behind it.
  { keys: ['enter', 'shift+tab', 'ctrl+p'], when: dialogWaits, run: () => {} },
];

const completing = ({ state }: App): boolean => state.completion.open && !state.dialogs.current;

export const completionKeys: Binding[] = [
  { keys: ['up'], when: completing, run: ({ state }) => state.completion.move(-1) },
  { keys: ['down'], when: completing, run: ({ state }) => state.completion.move(1) },
  { keys: ['escape'], when: completing, run: ({ state }) => state.completion.close() },
  {
    keys: ['tab'],
    when: completing,
    run: ({ state }) => state.completion.accept(),
    help: ['Tab', 'complete a /command, an @file or a $name'],
  },
  {
    keys: ['enter'],
    when: (app) => completing(app) && app.state.completion.hasNews,
    run: (app) => app.state.completion.accept()?.complete && submit(app),
  },
];

function pickMode(app: App): void {
  const items = MODES.map((mode) => ({ label: `${mode} mode`, value: mode }));
  const start = MODES.indexOf(app.state.session.mode ?? 'accept');
  app.pick(menu({ items, start, verb: 'pick' }), (mode) => {
    app.state.summaryFocused = false;
    return app.conversation.setMode(() => mode);
  });
}

const onSummary = ({ state }: App): boolean => state.summaryFocused;

export const summaryKeys: Binding[] = [
  { keys: ['enter'], when: onSummary, run: pickMode },
  { keys: ['up', 'escape'], when: onSummary, run: ({ state }) => Object.assign(state, { summaryFocused: false }) },
];
