import { statSync } from 'node:fs';
import { SnowpeaError } from '../../protocol/errors.ts';
import { MAX_ATTACHMENTS } from '../../protocol/limits.ts';
import type { App } from '../app.ts';
import type { UiCommand } from '../commands/command.ts';
import type { Binding } from '../keys/binding.ts';
import type { UiState } from '../state.ts';
import type { Chip } from './chips.ts';
import { pastedPaths } from './pasted-paths.ts';

/** After these, a path is an argument, a mention or a quotation. */
const WANTS_TEXT = /^\s*[/!]|[@`'"=(]$/;

function sizeOf(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

const pathsIn = (text: string, { session: { workdir } }: UiState, anyName = false): string[] | undefined =>
  pastedPaths(text, { workdir, anyName, isFile: (path) => sizeOf(path) !== undefined });

export function removeChips(state: UiState, chips: Chip[]): void {
  state.chips = state.chips.filter((chip) => !chips.includes(chip));
}

/** The chips show at once, and all go again if the daemon refuses one; a paste is then plain text. */
async function attach({ state, daemon, conversation }: App, paths: string[], paste?: Chip['paste']): Promise<void> {
  const chips = paths
    .filter((path) => !state.chips.some((chip) => chip.path === path))
    .map((path) => ({ path, bytes: sizeOf(path) ?? 0, paste }));
  state.chips = [...state.chips, ...chips];
  try {
    if (state.chips.length > MAX_ATTACHMENTS) {
      throw new SnowpeaError(
        'invalid_params',
        `A prompt takes ${MAX_ATTACHMENTS} attachments. Send the rest with the next.`,
      );
    }
    await conversation.inOrder(() =>
      Promise.all(
        chips.map(({ path }) => daemon.call('attachment.check', { sessionId: state.session.sessionId, path })),
      ),
    );
  } catch (error) {
    if (paste && chips.some((chip) => state.chips.includes(chip))) state.draft.paste(paste.text);
    removeChips(state, chips);
    throw error;
  }
}

function paste(app: App, text: string): unknown {
  const { draft } = app.state;
  const paths = WANTS_TEXT.test(draft.text.slice(0, draft.caret)) ? undefined : pathsIn(text, app.state);
  return paths ? attach(app, paths, { text, draft: draft.text }) : draft.paste(text);
}

function undoPaste({ state }: App): void {
  const last = state.chips.at(-1)?.paste;
  removeChips(
    state,
    state.chips.filter((chip) => chip.paste === last),
  );
  state.draft.paste(last?.text ?? '');
}

/** In order, so that an Enter right after it waits for the image. */
function pasteImage({ state, daemon, conversation }: App): Promise<void> {
  return conversation.inOrder(async () => {
    const { path } = await daemon.call('attachment.fromClipboard', { sessionId: state.session.sessionId });
    state.chips = [...state.chips, { path, bytes: sizeOf(path) ?? 0 }];
  });
}

export const attachmentKeys: Binding[] = [
  { keys: ['paste'], run: (app, { text }) => paste(app, text) },
  { keys: ['ctrl+v', 'alt+v'], run: pasteImage, help: ['Ctrl+V', "attach the clipboard's image; also Alt+V"] },
  {
    keys: ['backspace'],
    when: ({ state }) => !state.draft.text && state.chips.length > 0,
    run: ({ state }) => removeChips(state, state.chips.slice(-1)),
  },
  {
    keys: ['ctrl+x'],
    run: ({ state }) => removeChips(state, state.chips),
    help: ['Ctrl+X', 'drop the attachments; with no draft, Backspace drops the last'],
  },
  {
    keys: ['ctrl+_', 'ctrl+-', 'ctrl+/'],
    when: ({ state }) => state.chips.at(-1)?.paste?.draft === state.draft.text,
    run: undoPaste,
  },
];

export const attachCommand: UiCommand = {
  name: 'attach',
  argsSchema: '<path>',
  summary: 'send a file with the next prompt; a pasted path does the same, unless you undo it',
  run(app, argument) {
    if (!argument) throw new SnowpeaError('invalid_params', 'Name a file: /attach <path>');
    // A name that is no file goes to the daemon as it is, which says what is wrong with it.
    return attach(app, pathsIn(argument, app.state, true) ?? [argument]);
  },
};
