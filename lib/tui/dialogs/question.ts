import type { Question } from '../../protocol/questions.ts';
import { style } from '../../render/theme.ts';
import { textWidth } from '../../render/width.ts';
import { hardWrap, wrap } from '../../render/wrap.ts';
import { hanging, linesOf, oneLine } from '../views/format.ts';
import { memo } from '../views/memo.ts';
import { box, boxInterior, Scroller } from './box.ts';
import type { DialogFactory } from './dialogs.ts';
import { type Item, List } from './list.ts';
import { editLine } from './text-field.ts';

const FIELD_ROWS = 4;
const QUESTION_ROWS_BEFORE_OPTIONS = 3;
const OPTION_INDENT = 5;

/** The options, and under them a line to type in. Answers with what was typed, else the option; Esc with nothing. */
export function questionDialog({ text, options }: Question): DialogFactory<string> {
  const scroller = new Scroller();
  const questionRows = memo((width: number) => hanging('', linesOf(text), width).map((row) => style.bold(row)));
  let selected = 0;
  let typed = '';

  const itemsAt = memo((width: number): Item<number>[] =>
    options.map((option, value) => {
      const [label = '', ...notes] = wrap(oneLine(option), width - OPTION_INDENT);
      return { label, notes, value };
    }),
  );

  return (done) => ({
    press(key) {
      const step = { up: -1, down: 1 }[key.name as string];
      const pages = { pageup: -1, pagedown: 1 }[key.name as string];
      const answer = typed.trim() || options[selected];
      if (key.name === 'escape') done('');
      else if (key.name === 'enter' && answer) done(answer);
      else if (step && options.length > 0) selected = (selected + step + options.length) % options.length;
      else if (pages) scroller.top += pages * scroller.page;
      else typed = editLine(typed, key);
    },
    view(width, height, waitingHint) {
      const inner = boxInterior(width, height);
      const invitation = style.dim(options.length > 0 ? 'or type your own answer' : 'type your answer');
      const entered = hardWrap(typed, inner.width - 3).slice(-Math.max(1, Math.min(FIELD_ROWS, inner.height - 2)));
      const field = (typed ? entered : [invitation]).map(
        (row, index) => `${index === 0 ? style.accent('>') : ' '} ${row}`,
      );
      const room = inner.height - field.length - 1;
      const asked = questionRows(inner.width);
      const items = itemsAt(inner.width);
      // While there is text, no option is selected, and none must look as if it were.
      const listed = new List(items, selected).rows(
        inner.width,
        room - Math.min(asked.length, QUESTION_ROWS_BEFORE_OPTIONS),
      );
      const choices = typed.trim() ? listed.map((row) => row.replace('❯', ' ')) : listed;
      const above = [...scroller.window(asked, room - choices.length, style.warning), ...choices];
      const keys = `${options.length > 0 ? '↑↓ move · ' : ''}Enter answer · Esc skip`;
      const rows = box(
        [...above, ...field, waitingHint ? style.warning(waitingHint) : style.dim(keys)],
        width,
        height,
        style.accent,
      );
      const row = inner.inset + above.length + field.length - 1;
      const column = Math.min(width - 1, 2 * inner.inset + 2 + textWidth(typed ? (entered.at(-1) ?? '') : ''));
      return { rows, caret: waitingHint || row >= rows.length ? undefined : { row, column } };
    },
  });
}
