import type { App } from '../app.ts';
import type { Binding } from '../keys/binding.ts';
import { MAIN, panelEntries } from './panel.ts';

/** Back to the input, and to the main transcript. */
export function leavePanel({ state }: App): void {
  state.agents.view?.close();
  state.agents.cursor = undefined;
}

function moveCursor({ state }: App, distance: 1 | -1): void {
  const { agents } = state;
  const entries = panelEntries(agents);
  const target = entries.findIndex(({ key }) => key === agents.cursor) + distance;
  state.summaryFocused = target < 0 && !agents.view;
  agents.cursor = state.summaryFocused ? undefined : (entries[target]?.key ?? agents.cursor);
}

/** The cursor stays at the same height when its row folds or unfolds. */
function toggleFold({ state: { agents } }: App): void {
  const row = panelEntries(agents).findIndex(({ key }) => key === agents.cursor);
  agents.unfolded = !agents.unfolded;
  const entries = panelEntries(agents);
  if (row >= 0 && !entries.some(({ key }) => key === agents.cursor))
    agents.cursor = (entries[row] ?? entries.at(-1))?.key;
}

async function openRow(app: App): Promise<void> {
  const { agents, draft } = app.state;
  const entry = panelEntries(agents).find(({ key }) => key === agents.cursor);
  if (entry?.kind === 'folded') return toggleFold(app);
  if (entry?.kind !== 'run') {
    if (entry?.kind === 'member' && !draft.text) draft.type(`$${entry.name} `);
    return leavePanel(app);
  }
  const { watchAgent } = await import('./agent-view.ts');
  // A key may have come while that was loading.
  if (agents.cursor !== entry.key) return;
  agents.cursor = MAIN;
  await watchAgent(app, entry.agent);
}

const hasPanel = ({ state }: App): boolean => panelEntries(state.agents).length > 0;
const inPanel = ({ state }: App): boolean => state.agents.cursor !== undefined;
const viewing = ({ state }: App): boolean => state.agents.view !== undefined;

export const panelKeys: Binding[] = [
  {
    keys: ['ctrl+a'],
    when: (app) => (!app.state.draft.text || inPanel(app)) && hasPanel(app),
    run: toggleFold,
    help: ['Ctrl+A', 'with no draft: unfold the agent panel; ↓ and Enter open an agent'],
  },
  { keys: ['up'], when: viewing, run: ({ display }) => display.scroll(-1) },
  { keys: ['down'], when: viewing, run: ({ display }) => display.scroll(1) },
  { keys: ['up', 'left'], when: inPanel, run: (app) => moveCursor(app, -1) },
  { keys: ['down', 'right'], when: inPanel, run: (app) => moveCursor(app, 1) },
  { keys: ['down'], when: (app) => app.state.summaryFocused && hasPanel(app), run: (app) => moveCursor(app, 1) },
  { keys: ['enter'], when: inPanel, run: openRow },
  { keys: ['escape'], when: inPanel, run: leavePanel },
];
