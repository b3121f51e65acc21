import type { View } from '../../render/terminal/canvas.ts';
import type { Key } from '../../render/terminal/key-names.ts';
import type { Draft } from '../editor/draft.ts';

export interface Dialog {
  /** At most `height` rows. `waitingHint` replaces the key hints while the draft still has the keyboard. */
  view(width: number, height: number, waitingHint: string | undefined): View;
  press(key: Key): void;
  /** For a mere offer: such a key closes it, and then does what it always does. */
  givesWayTo?(key: Key): boolean;
}

/** Builds a dialog that calls `done` with the answer, or with nothing when it is cancelled. */
export type DialogFactory<Answer> = (done: (answer?: Answer) => void) => Dialog;

interface Entry {
  dialog: Dialog;
  focused: boolean;
  /** When it was first drawn. */
  shownAt?: number;
  id: string | undefined;
  cancel(): void;
}

/** Typing ahead must never answer a question, so one that comes unasked is in sight for this much quiet first. */
const QUIET_MS = 400;

/** The open dialogs, of which the first is on show, and whether it has the keyboard. */
export class Dialogs {
  private readonly draft: Draft;
  private entries: Entry[] = [];
  private lastKeyAt = 0;

  constructor(draft: Draft) {
    this.draft = draft;
  }

  get current(): Dialog | undefined {
    return this.entries[0]?.dialog;
  }

  get focused(): boolean {
    return this.entries[0]?.focused ?? false;
  }

  get waiting(): boolean {
    return this.entries[0]?.focused === false;
  }

  get waitingHint(): string | undefined {
    if (!this.waiting) return undefined;
    return this.draft.text ? 'Tab to answer · your draft is kept' : 'Tab to answer';
  }

  /** Opens a dialog that the user asked for; it has the keyboard at once. */
  open<Answer>(factory: DialogFactory<Answer>): Promise<Answer | undefined> {
    if (this.entries[0]?.id) this.entries[0].focused = false;
    return this.insert(factory, 0, undefined);
  }

  /** Queues a dialog that opens by itself. */
  raise<Answer>(id: string, factory: DialogFactory<Answer>): Promise<Answer | undefined> {
    return this.insert(factory, this.entries.length, id);
  }

  withdraw(matches: (id: string) => boolean): void {
    for (const { id, cancel } of this.entries) if (id && matches(id)) cancel();
  }

  makeWayFor(key: Key): void {
    if (this.current?.givesWayTo?.(key)) this.entries[0]?.cancel();
  }

  focus(): void {
    if (this.entries[0]) this.entries[0].focused = true;
  }

  noteKey(now: number): void {
    this.lastKeyAt = now;
  }

  /** Gives a waiting dialog the keyboard if that is safe; otherwise tells in how many ms it may be. */
  focusWhenQuiet(now: number): number | undefined {
    const [entry] = this.entries;
    if (!entry || entry.focused) return undefined;
    entry.shownAt ??= now;
    if (this.draft.text) return undefined;
    const remaining = Math.max(this.lastKeyAt, entry.shownAt) + QUIET_MS - now;
    if (remaining > 0) return remaining;
    this.focus();
    return undefined;
  }

  private insert<Answer>(
    factory: DialogFactory<Answer>,
    at: number,
    id: string | undefined,
  ): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      const done = (answer?: Answer): void => {
        this.entries = this.entries.filter((other) => other !== entry);
        resolve(answer);
      };
      const entry: Entry = { dialog: factory(done), focused: id === undefined, id, cancel: done };
      this.entries.splice(at, 0, entry);
    });
  }
}
