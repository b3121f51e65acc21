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
  /** False where ↑ on the first row must not land on the last. */
  wraps?: boolean;
  border?: Style;
  /** A yes to a body whose end has not been in sight turns the page instead. */
  mustRead?: boolean;
}

const LIST_ROWS = 12;
const NOTE_ROWS = 2;
const BODY_ROWS_BEFORE_NOTES = 10;

/** A list in a box: every picker and every question with fixed answers. */
export function menu<Value>(options: MenuOptions<Value>): DialogFactory<Value> {
  const { title, items, verb, searchable, wraps, border } = options;
  const body = memo(options.body ?? ((): string[] => []));
  const scroller = new Scroller();
  let list = new List(items, options.start);
  let query = '';
  /** A letter that is no answer came, so the `a` of "wait" and the Enter after it are no answers either. */
  let typing = false;
  const unread = (): boolean => Boolean(options.mustRead) && !scroller.sawEnd;

  function keyHints(): string {
    if (typing) return style.warning('Tab to answer · typing is ignored');
    if (unread()) return style.warning('Enter shows the rest · Esc cancel');
    return style.dim(`↑↓ move · Enter ${verb} · Esc cancel`);
  }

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
    function choose(value: Value | undefined): void {
      if (value && unread()) page(1);
      else done(value);
    }
    const actions: Record<string, (text: string) => void> = {
      up: () => list.move(-1, wraps),
      down: () => list.move(1, wraps),
      wheelup: () => list.move(-1, wraps),
      wheeldown: () => list.move(1, wraps),
      pageup: () => page(-1),
      pagedown: () => page(1),
      enter: () => list.isEmpty || choose(list.selected),
      escape: () => done(),
      backspace: () => query && search([...query].slice(0, -1).join('')),
      text(text) {
        const picked = items.find(({ hotkey }) => hotkey === text.toLowerCase());
        if (picked) choose(picked.value);
        else if (searchable) search(query + text);
        else typing = items.some(({ hotkey }) => hotkey);
      },
    };
    return {
      press({ name, text }) {
        typing &&= !['tab', 'up', 'down', 'escape'].includes(name);
        if (!typing || (name !== 'text' && name !== 'enter')) actions[name]?.(text);
      },
      view(width, height, waitingHint) {
        const inner = boxInterior(width, height);
        const heading = [title && style.bold(title), query && `search: ${query}`].filter(Boolean).join(' · ');
        const head = heading ? [heading] : [];
        const room = inner.height - head.length - 1;
        const text = body(inner.width);
        const wanted = items.length + items.filter(({ notes }) => notes).length * NOTE_ROWS;
        const reserved = Math.min(text.length, BODY_ROWS_BEFORE_NOTES, Math.max(room - wanted, room >> 1));
        const choices = list.rows(inner.width, Math.min(LIST_ROWS, room - Math.max(0, reserved)));
        const gap = text.length > 0 && room - choices.length > reserved ? [''] : [];
        const about = scroller.window(text, room - choices.length - gap.length, style.warning);
        const hint = waitingHint ? style.warning(waitingHint) : keyHints();
        const none = list.isEmpty ? [style.dim('   Nothing matches')] : [];
        return { rows: box([...head, ...about, ...gap, ...choices, ...none, hint], width, height, border) };
      },
    };
  };
}
