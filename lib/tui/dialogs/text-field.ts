import type { Key } from '../../render/terminal/key-names.ts';
import { style } from '../../render/theme.ts';
import { textWidth } from '../../render/width.ts';
import { hardWrap, wrap } from '../../render/wrap.ts';
import { symbolBefore } from '../editor/text-positions.ts';
import { oneLine } from '../views/format.ts';
import { box, boxInterior } from './box.ts';
import type { DialogFactory } from './dialogs.ts';

export interface FieldOptions {
  title: string;
  note: string;
  /** Shown as dots. */
  secret?: boolean;
}

/** The line after a key; one that does not edit leaves it as it is. */
export function editLine(line: string, { name, text }: Key): string {
  if (name === 'text') return line + text;
  if (name === 'paste') return line + oneLine(text);
  if (name === 'backspace') return line.slice(0, symbolBefore(line, line.length));
  return name === 'ctrl+u' ? '' : line;
}

/** Asks for one line of text. */
export function textField({ title, note, secret }: FieldOptions): DialogFactory<string> {
  let value = '';
  return (done) => ({
    press(key) {
      if (key.name === 'enter') done(value.trim());
      else if (key.name === 'escape') done();
      else value = editLine(value, key);
    },
    view(width, height) {
      const inner = boxInterior(width, height);
      const end = hardWrap(secret ? '•'.repeat(value.length) : value, inner.width - 3).at(-1) ?? '';
      const head = [style.bold(title), ...wrap(style.dim(note), inner.width)].slice(0, Math.max(0, inner.height - 2));
      const rows = box(
        [...head, `${style.accent('>')} ${end}`, style.dim('Enter confirm · Esc cancel')],
        width,
        height,
        style.dim,
        72,
      );
      const column = Math.min(width - 1, 2 * inner.inset + 2 + textWidth(end));
      return { rows, caret: rows.length > 0 ? { row: inner.inset + head.length, column } : undefined };
    },
  });
}
