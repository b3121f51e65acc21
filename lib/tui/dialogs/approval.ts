import type { ApprovalRequest, ApprovalScope } from '../../protocol/approvals.ts';
import { escapeControls } from '../../render/sanitize.ts';
import { style } from '../../render/theme.ts';
import { hardWrap } from '../../render/wrap.ts';
import type { Block } from '../transcript/blocks.ts';
import { hanging, oneLine } from '../views/format.ts';
import type { DialogFactory } from './dialogs.ts';
import type { Item } from './list.ts';
import { menu } from './menu.ts';

const SHORT_VALUE = 200;

/** Nothing is stripped here: what the user approves must be what runs. */
const visible = (value: unknown): string[] =>
  escapeControls(typeof value === 'string' ? value : JSON.stringify(value)).split('\n');

function describe({ tool, risk, timeoutSec, note, args }: ApprovalRequest): Block {
  // Long values go last, or a file's content would push its path out of sight.
  const isLong = (lines: string[]): number => Number(lines.length > 1 || (lines[0] ?? '').length > SHORT_VALUE);
  const values = Object.entries(args)
    .map(([name, value]) => ({ name, lines: visible(value) }))
    .sort((a, b) => isLong(a.lines) - isLong(b.lines));
  return (width) => [
    ...hanging('', [`${oneLine(tool)} ${style.dim(`risk=${risk} timeout=${timeoutSec}s`)}`], width),
    ...(note ? hanging('  ⚠ ', visible(note), width).map((row) => style.danger(row)) : []),
    ...values.flatMap(({ name, lines }) => {
      const label = `  ${oneLine(name)}: `;
      // Further lines stand deeper than any label, so that a value cannot pose as another argument.
      if (label.length * 2 < width) return hanging(style.dim(label), lines, width, hardWrap);
      return [style.dim(label), ...hanging('    ', lines, width, hardWrap)];
    }),
  ];
}

/** Answers with the scope of a yes, and with nothing for a no. */
export function approvalDialog(request: ApprovalRequest): DialogFactory<ApprovalScope | undefined> {
  const notes = ['adds an allowlist rule the daemon keeps', escapeControls(`rule: ${request.scopeHint}`)];
  const remembered: Item<ApprovalScope>[] = [
    { label: "Yes, and don't ask again this session", hotkey: 'a', value: 'session' },
    { label: 'Yes for this project', hotkey: 'p', value: 'project', notes },
  ];
  return menu<ApprovalScope | undefined>({
    title: `Approval required${request.agent ? ` · agent ${oneLine(request.agent)}` : ''}`,
    body: describe(request),
    items: [
      { label: 'Yes', hotkey: 'y', value: 'once' },
      ...(request.scopeHint === null ? [] : remembered),
      { label: 'No', hotkey: 'n', value: undefined },
    ],
    mustRead: 'command' in request.args,
    verb: 'confirm',
    border: style.warning,
  });
}
