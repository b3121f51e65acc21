import type { Position, View } from '../../render/terminal/canvas.ts';
import type { UiState } from '../state.ts';
import { activityRows } from './activity.ts';
import { contextWarning, rule, statusRow, summaryRow } from './status.ts';

/** The heights from which there is room for more than the input. */
const ROOM = { footer: 5, rules: 12, footerBesideDialog: 16, rulesBesideDialog: 21 };
const COMPLETION_ROWS = 8;

function footerRows({ session, summaryFocused }: UiState, width: number, divider: string[]): string[] {
  const { link, workdir, model, mode, context, usage, shells } = session;
  return [
    summaryRow(mode, shells, summaryFocused, width),
    ...divider,
    statusRow(link, workdir, model, mode, context, usage, width),
    ...contextWarning(context, width),
  ];
}

/** Everything below the transcript, in at least one and at most `height` rows. Both layouts show it. */
export function bottomView(state: UiState, width: number, height: number, now: number): View {
  const { dialogs, draft, completion } = state;
  const dialog = dialogs.current;
  const divider = height >= (dialog ? ROOM.rulesBesideDialog : ROOM.rules) ? [rule(width)] : [];
  const hasFooter = height >= (dialog ? ROOM.footerBesideDialog : ROOM.footer);
  const choices = dialog ? [] : completion.rows(width, Math.min(COMPLETION_ROWS, height >> 2));
  const footer = hasFooter ? footerRows(state, width, divider) : [];
  const below = [...choices, ...divider, ...footer];
  const input = draft.view(width, Math.max(1, dialog ? height >> 3 : (height - below.length) >> 1));

  const room = height - below.length - input.rows.length - divider.length;
  const activity = activityRows(state, width, now).slice(0, dialog ? 1 : undefined);
  const above = ['', ...activity].slice(divider.length > 0 ? 0 : 1).slice(0, Math.max(0, room));
  let caret: Position | undefined;
  if (dialog) {
    const view = dialog.view(width, Math.max(0, room - above.length), dialogs.waitingHint);
    caret = view.caret && { row: above.length + view.caret.row, column: view.caret.column };
    above.push(...view.rows);
  }
  above.push(...divider);
  if (!dialogs.focused) {
    caret = state.summaryFocused ? undefined : { row: above.length + input.caret.row, column: input.caret.column };
  }
  return { rows: above.concat(input.rows, below).slice(0, height), caret };
}
