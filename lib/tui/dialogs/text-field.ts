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

/** Asks for one line of text. */
export function textField({ title, note, secret }: FieldOptions): DialogFactory<string> {
  let value = '';
  const set = (text: string): void => {
    value = text;
  };
  return (done) => {
    const actions: Record<string, (text: string) => void> = {
      text: (text) => set(value + text),
      paste: (text) => set(value + oneLine(text)),
      backspace: () => set(value.slice(0, symbolBefore(value, value.length))),
      'ctrl+u': () => set(''),
      enter: () => done(value.trim()),
      escape: () => done(),
    };
    return {
      press: ({ name, text }) => actions[name]?.(text),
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
    };
  };
}
