import { type Style, style } from '../../render/theme.ts';
import type { Block } from '../transcript/blocks.ts';
import { memo } from '../views/memo.ts';
import { box, boxInterior, Scroller } from './box.ts';
import type { DialogFactory } from './dialogs.ts';
import { type Item, List } from './list.ts';

export interface MenuOptions<Value> {
  title?: string;
  /** What the question is about. It scrolls when it is long. */
  body?: Block;
  items: Item<Value>[];
  start?: number;
  /** What Enter does, for the hint row. */
  verb: string;
  /** Typing narrows the list. */
  searchable?: boolean;
  border?: Style;
}

const LIST_ROWS = 12;
const BODY_ROWS_BEFORE_NOTES = 10;

/** A list in a box: every picker and every question with fixed answers. */
export function menu<Value>(options: MenuOptions<Value>): DialogFactory<Value> {
  const { title, items, verb, searchable, border } = options;
  const body = memo(options.body ?? ((): string[] => []));
  const scroller = new Scroller();
  let list = new List(items, options.start);
  let query = '';

  function search(text: string): void {
    query = text;
    const words = text.toLowerCase().split(' ');
    const matches = ({ label, detail = '' }: Item<Value>): boolean =>
      words.every((word) => `${label} ${detail}`.toLowerCase().includes(word));
    list = new List(items.filter(matches));
  }

  function page(direction: 1 | -1): void {
    if (options.body) scroller.top += direction * scroller.page;
    else list.move(direction * (LIST_ROWS - 1));
  }

  return (done) => {
    const actions: Record<string, (text: string) => void> = {
      up: () => list.move(-1),
      down: () => list.move(1),
      wheelup: () => list.move(-1),
      wheeldown: () => list.move(1),
      pageup: () => page(-1),
      pagedown: () => page(1),
      enter: () => done(list.selected),
      escape: () => done(),
      backspace: () => query && search([...query].slice(0, -1).join('')),
      text(text) {
        const picked = items.find(({ hotkey }) => hotkey === text.toLowerCase());
        if (picked) done(picked.value);
        else if (searchable) search(query + text);
      },
    };
    return {
      press: ({ name, text }) => actions[name]?.(text),
      view(width, height, waitingHint) {
        const inner = boxInterior(width, height);
        const heading = [title && style.bold(title), query && `search: ${query}`].filter(Boolean).join(' · ');
        const head = heading ? [heading] : [];
        const room = inner.height - head.length - 1;
        const text = body(inner.width);
        const reserved = Math.min(text.length, BODY_ROWS_BEFORE_NOTES, Math.max(room - items.length, room >> 1));
        const choices = list.rows(inner.width, Math.min(LIST_ROWS, room - Math.max(0, reserved)));
        const gap = text.length > 0 && room - choices.length > reserved ? [''] : [];
        const about = scroller.window(text, room - choices.length - gap.length, style.warning);
        const hint = waitingHint ? style.warning(waitingHint) : style.dim(`↑↓ move · Enter ${verb} · Esc cancel`);
        return { rows: box([...head, ...about, ...gap, ...choices, hint], width, height, border) };
      },
    };
  };
}
