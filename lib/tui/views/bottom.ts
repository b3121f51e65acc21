import { shifted, type View } from '../../render/terminal/canvas.ts';
import { chipRows } from '../attachments/chips.ts';
import type { Dialog } from '../dialogs/dialogs.ts';
import type { UiState } from '../state.ts';
import { speakerLabel } from '../voice/voice-state.ts';
import { activityRows } from './activity.ts';
import { contextWarning, rule, statusRow, summaryRow } from './status.ts';

/** The heights from which there is room for more than the input. */
const ROOM = { footer: 5, rules: 12 };
const COMPLETION_ROWS = 8;
const CHIP_ROWS = 4;

function footerRows({ session, summaryFocused, voice }: UiState, width: number, divider: string[]): string[] {
  const { link, workdir, model, mode, context, usage, shells } = session;
  return [
    summaryRow(mode, shells, summaryFocused, width),
    ...divider,
    statusRow(link, workdir, model, mode, context, usage, speakerLabel(voice), width),
    ...contextWarning(context, width),
  ];
}

/** What is being decided gets its room first; the rules, and then the footer, give way to it. */
function dialogView(state: UiState, dialog: Dialog, width: number, height: number, now: number): View {
  const { dialogs, draft } = state;
  const input = draft.view(width, Math.max(1, height >> 3));
  const activity = activityRows(state, width, now).slice(0, height >= ROOM.rules ? 1 : 0);
  const box = dialog.view(width, height - input.rows.length - activity.length, dialogs.waitingHint);
  const spare = height - activity.length - box.rows.length - input.rows.length;
  const ruled = footerRows(state, width, [rule(width)]);
  const plain = footerRows(state, width, []);
  const roomy = spare >= ruled.length + 3;
  const top = roomy ? ['', ...activity] : activity;
  const above = top.concat(box.rows, roomy ? [rule(width)] : []);
  const below = roomy ? [rule(width), ...ruled] : spare >= plain.length ? plain : [];
  const caret = dialogs.focused ? shifted(box.caret, top.length) : shifted(input.caret, above.length);
  return { rows: above.concat(input.rows, below), caret };
}

/** Everything below the transcript, in at least one and at most `height` rows. Both layouts show it. */
export function bottomView(state: UiState, width: number, height: number, now: number): View {
  const { dialogs, draft, completion, summaryFocused } = state;
  if (dialogs.current) return dialogView(state, dialogs.current, width, height, now);
  const divider = height >= ROOM.rules ? [rule(width)] : [];
  const footer = height >= ROOM.footer ? footerRows(state, width, divider) : [];
  const below = [...completion.rows(width, Math.min(COMPLETION_ROWS, height >> 2)), ...divider, ...footer];
  const input = draft.view(width, Math.max(1, (height - below.length) >> 1));
  const spare = height - below.length - input.rows.length - divider.length;
  const chips = chipRows(state.chips, width, Math.max(0, Math.min(CHIP_ROWS, spare)));
  const gap = divider.map(() => '');
  const above = [...gap, ...activityRows(state, width, now)].slice(0, spare - chips.length).concat(divider, chips);
  return {
    rows: above.concat(input.rows, below),
    caret: summaryFocused ? undefined : shifted(input.caret, above.length),
  };
}
