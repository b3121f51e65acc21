import type { Key } from '../../render/terminal/key-names.ts';
import { leavePanel } from '../agents/panel-keys.ts';
import type { App } from '../app.ts';
import { resumeOffered } from '../commands/sessions.ts';
import { completionSources } from '../editor/completion-sources.ts';
import { bindings } from './bindings.ts';

/** Long enough to type the second letter of "Refactor". */
const LONE_LETTER_MS = 700;
/** These edit the word at the caret; after any other change, such as recalling a prompt, nothing is suggested. */
const COMPLETING_KEYS = ['text', 'backspace', 'tab'];

/** Returns what handles each read from the keyboard: every key in turn, then one frame. */
export function keyboard(app: App): (keys: Key[]) => void {
  const { state, conversation } = app;
  const { draft, completion, dialogs } = state;
  const sources = completionSources(app);
  let loneLetter: NodeJS.Timeout | undefined;

  function press(key: Key): void {
    const { text, caret } = draft;
    dialogs.makeWayFor(key);
    const binding = bindings.find(
      ({ keys, when }) => (keys.includes(key.name) || keys[0] === '*') && (when?.(app) ?? true),
    );
    const result = binding?.run(app, key);
    if (result instanceof Promise) app.attempt(result);
    if (text === draft.text && caret === draft.caret) return;
    state.summaryFocused = false;
    leavePanel(app);
    if (COMPLETING_KEYS.includes(key.name)) void completion.refresh(sources, () => app.display.changed());
    else completion.close();
  }

  return (keys) => {
    // Never in a dialog, whose field may hold a secret.
    if (keys.length === 1 && keys[0]?.name === 'text' && !dialogs.current) app.display.echo(keys[0].text);
    clearTimeout(loneLetter);
    dialogs.noteKey(Date.now());
    if (state.session.link === 'disconnected' && keys[0]?.name !== 'ctrl+c') app.attempt(conversation.reconnect());
    for (const key of keys) press(key);
    app.display.paint();
    if (draft.text !== 'R' || keys.at(-1)?.text !== 'R') return;
    loneLetter = setTimeout(
      () => conversation.offered && !dialogs.current && app.attempt(resumeOffered(app)),
      LONE_LETTER_MS,
    );
  };
}
