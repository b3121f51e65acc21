import { shifted, type View } from '../../render/terminal/canvas.ts';
import { agentsAtWork } from '../agents/agents-state.ts';
import { checklistRows } from '../agents/checklist.ts';
import { panelRows } from '../agents/panel.ts';
import { delegationHint } from '../agents/roster.ts';
import { chipRows } from '../attachments/chips.ts';
import type { Dialog } from '../dialogs/dialogs.ts';
import type { UiState } from '../state.ts';
import { speakerLabel } from '../voice/voice-state.ts';
import { activityRows } from './activity.ts';
import { contextWarning, rule, statusRow, summaryRow } from './status.ts';

/** The heights from which there is room for more than the input. */
const ROOM = { footer: 5, panel: 7, rules: 12 };
const COMPLETION_ROWS = 8;
const CHIP_ROWS = 4;

function footerRows({ session, summaryFocused, voice, agents }: UiState, width: number, divider: string[]): string[] {
  const { link, workdir, model, mode, context, usage, shells } = session;
  return [
    summaryRow(mode, shells, agentsAtWork(agents).length, summaryFocused, width),
    ...divider,
    statusRow(link, workdir, model, mode, context, usage, speakerLabel(voice), width),
    ...contextWarning(context, width),
  ];
}

/** The agent panel takes a share of the height, and less while an agent's transcript needs the room. */
function agentRows({ agents }: UiState, width: number, height: number, divider: string[], now: number): string[] {
  const share = agents.view ? 0.15 : agents.unfolded ? 0.6 : 0.3;
  const room = Math.min(Math.ceil(height * share), Math.max(1, height - ROOM.rules));
  const rows = height >= ROOM.panel ? panelRows(agents, width, room, now) : [];
  return rows.length > 0 && height > ROOM.rules ? divider.concat(rows) : rows;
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
  const { dialogs, draft, completion, summaryFocused, agents, session } = state;
  if (dialogs.current) return dialogView(state, dialogs.current, width, height, now);
  const divider = height >= ROOM.rules ? [rule(width)] : [];
  const footer = height >= ROOM.footer ? footerRows(state, width, divider) : [];
  const suggestions = completion.rows(width, Math.min(COMPLETION_ROWS, height >> 2));
  const below = [
    ...suggestions,
    ...divider,
    ...footer,
    ...agentRows(state, width, height - suggestions.length, divider, now),
  ];
  const input = draft.view(width, Math.max(1, (height - below.length) >> 1));
  const spare = height - below.length - input.rows.length - divider.length;
  const hint = delegationHint(draft.text, agents.roster, width).slice(0, spare);
  const labels = chipRows(state.chips, width, Math.max(0, Math.min(CHIP_ROWS, spare - hint.length))).concat(hint);
  const gap = agents.view ? [] : divider.map(() => '');
  const activity = activityRows(state, width, now);
  const listRoom = Math.min(height >> 2, spare - labels.length - gap.length - activity.length);
  const checklist = session.turns.length > 0 && !agents.view ? checklistRows(agents.todos, width, listRoom) : [];
  const above = [...gap, ...checklist, ...activity].slice(0, spare - labels.length).concat(divider, labels);
  return {
    rows: above.concat(input.rows, below),
    caret: summaryFocused || agents.cursor ? undefined : shifted(input.caret, above.length),
  };
}
