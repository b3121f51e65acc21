import { type Item, List } from '../dialogs/list.ts';
import type { Draft } from './draft.ts';

export interface Suggestion {
  /** Replaces the word being completed. */
  text: string;
  /** Enter accepts it and sends the draft, with nothing left to add. */
  complete?: boolean;
}

/** One kind of completion. `pattern` matches the text before the caret; its first group is the word to replace. */
export interface CompletionSource {
  pattern: RegExp;
  suggest(word: string): Promise<Item<Suggestion>[]>;
}

const LONGEST_WORD = 300;

/** The suggestions for the word at the caret. */
export class Completion {
  private readonly draft: Draft;
  private list: List<Suggestion> | undefined;
  private wanted: { source: CompletionSource; word: string } | undefined;
  private listedWord = '';
  private searching = false;

  constructor(draft: Draft) {
    this.draft = draft;
  }

  get open(): boolean {
    return this.list !== undefined;
  }

  /** False while the list still answers an earlier word, or offers just what has been typed. */
  get hasNews(): boolean {
    return this.open && this.listedWord === this.wanted?.word && this.list?.selected?.text !== this.listedWord;
  }

  rows(width: number, maxRows: number): string[] {
    return this.list?.rows(width, maxRows) ?? [];
  }

  move(distance: number): void {
    this.list?.move(distance);
  }

  close(): void {
    this.list = undefined;
    this.wanted = undefined;
  }

  accept(): Suggestion | undefined {
    const suggestion = this.list?.selected;
    const { caret } = this.draft;
    if (suggestion && this.wanted) {
      this.draft.replace(
        caret - this.wanted.word.length,
        caret,
        suggestion.text + (suggestion.text.endsWith('/') ? '' : ' '),
      );
    }
    this.close();
    return suggestion;
  }

  /** Looks at the draft again. One search runs at a time, and the next asks for the newest word. */
  async refresh(sources: CompletionSource[], changed: () => void): Promise<void> {
    const { text, caret } = this.draft;
    const before = (caret > LONGEST_WORD ? '…' : '') + text.slice(Math.max(0, caret - LONGEST_WORD), caret);
    const source = sources.find(({ pattern }) => pattern.test(before));
    if (source !== this.wanted?.source) this.close();
    this.wanted = source && { source, word: source.pattern.exec(before)?.[1] ?? '' };
    if (this.searching) return;
    this.searching = true;
    for (let asked: typeof this.wanted; this.wanted && asked !== this.wanted; ) {
      asked = this.wanted;
      const items = await asked.source.suggest(asked.word).catch(() => []);
      if (asked.source !== this.wanted?.source) continue;
      this.list = items.length > 0 ? new List(items) : undefined;
      this.listedWord = asked.word;
      changed();
    }
    this.searching = false;
  }
}
