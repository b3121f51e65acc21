import {
  lineEnd,
  lineStart,
  type Motion,
  spaceBefore,
  symbolAfter,
  symbolBefore,
  wordAfter,
  wordBefore,
} from '../editor/text-positions.ts';
import type { Binding } from './binding.ts';

type Run = Binding['run'];

const move =
  (motion: Motion): Run =>
  ({ state }) =>
    state.draft.move(motion);
const erase =
  (motion: Motion): Run =>
  ({ state }) =>
    state.draft.erase(motion);
const kill =
  (motion: Motion): Run =>
  ({ state }) =>
    state.draft.erase(motion, 'kill');

/** At the edge of a line, killing takes the line break. */
const restOfLine: Motion = (text, at) => Math.max(lineEnd(text, at), symbolAfter(text, at));
const startOfLine: Motion = (text, at) => Math.min(lineStart(text, at), symbolBefore(text, at));

export const editingKeys: Binding[] = [
  { keys: ['text'], run: ({ state }, { text }) => state.draft.type(text) },
  {
    keys: ['shift+enter', 'alt+enter', 'ctrl+enter', 'ctrl+j'],
    run: ({ state }) => state.draft.type('\n'),
    help: ['Shift+Enter', 'new line; Alt+Enter and Ctrl+J work in every terminal'],
  },
  { keys: ['left', 'ctrl+b'], run: move(symbolBefore) },
  { keys: ['right', 'ctrl+f'], run: move(symbolAfter) },
  { keys: ['home', 'ctrl+a'], run: move(lineStart), help: ['Ctrl+A / Ctrl+E', 'start or end of the line'] },
  { keys: ['end', 'ctrl+e'], run: move(lineEnd) },
  {
    keys: ['alt+b', 'alt+left', 'ctrl+left'],
    run: move(wordBefore),
    help: ['Alt+B / Alt+F', 'a word back or forward, as with Ctrl+← / Ctrl+→'],
  },
  { keys: ['alt+f', 'alt+right', 'ctrl+right'], run: move(wordAfter) },
  { keys: ['backspace', 'shift+backspace', 'ctrl+h'], run: erase(symbolBefore) },
  { keys: ['delete', 'ctrl+d'], run: erase(symbolAfter) },
  { keys: ['ctrl+w'], run: kill(spaceBefore), help: ['Ctrl+W / Alt+D', 'cut the word before or after the caret'] },
  { keys: ['alt+backspace', 'ctrl+backspace'], run: kill(wordBefore) },
  { keys: ['alt+d', 'alt+delete', 'ctrl+delete'], run: kill(wordAfter) },
  { keys: ['ctrl+u'], run: kill(startOfLine), help: ['Ctrl+U / Ctrl+K', 'cut to the start or end of the line'] },
  { keys: ['ctrl+k'], run: kill(restOfLine) },
  { keys: ['ctrl+y'], run: ({ state }) => state.draft.yank(), help: ['Ctrl+Y', 'put back what was cut'] },
  { keys: ['ctrl+_', 'ctrl+-', 'ctrl+/'], run: ({ state }) => state.draft.undo(), help: ['Ctrl+_', 'undo'] },
  {
    keys: ['ctrl+g'],
    run: async (app) => (await import('../editor/external-editor.ts')).editExternally(app),
    help: ['Ctrl+G', 'edit the draft in $EDITOR'],
  },
];
