import { plural } from '../../protocol/plural.ts';
import { sanitize } from '../../render/sanitize.ts';
import type { View } from '../../render/terminal/canvas.ts';
import { memo } from '../views/memo.ts';
import { draftView, offsetInNextRow } from './draft-view.ts';
import type { Motion } from './text-positions.ts';

const CHIP = /\[Pasted #\d+: \d+ \w+\]/g;
const CHIP_FROM = { lines: 11, characters: 1001 };
const UNDO_STEPS = 200;

/** Consecutive edits of the first three kinds undo as one. */
type EditKind = 'type' | 'erase' | 'kill' | 'other';

/** Pasted or edited text as a draft holds it: LF endings and no control sequences. */
export const cleanInput = (text: string): string => sanitize(text.replace(/\r\n?/g, '\n'));

/** The prompt being written. A large paste stands in it as a chip, which moves and deletes as one symbol. */
export class Draft {
  text = '';
  caret = 0;
  private readonly chips = new Map<string, string>();
  private undoSteps: { text: string; caret: number }[] = [];
  private lastEdit: EditKind = 'other';
  private killed = '';
  private width = 80;
  private readonly scroll = { top: 0 };
  private readonly cachedView = memo(draftView);

  /** With every chip opened. */
  get fullText(): string {
    return this.text.replace(CHIP, (label) => this.chips.get(label) ?? label);
  }

  view(width: number, maxRows: number): Required<View> {
    this.width = width;
    return this.cachedView(this.text, this.caret, width, maxRows, this.scroll);
  }

  type(text: string): void {
    // Each word is its own undo step.
    if (/\s/.test(text)) this.lastEdit = 'other';
    this.replace(this.caret, this.caret, text, 'type');
  }

  paste(pasted: string): void {
    this.replace(this.caret, this.caret, this.chipIfLarge(cleanInput(pasted)));
  }

  /** Replaces the whole draft, as one undo step. */
  set(text: string): void {
    this.replace(0, this.text.length, text);
  }

  /** As `set`, for text from elsewhere that may be far too long to show. */
  recall(text: string): void {
    this.set(text.length > 10 * CHIP_FROM.characters ? this.chipIfLarge(text) : text);
  }

  /** Empties the draft and returns what it held. */
  take(): string {
    const text = this.fullText;
    this.set('');
    this.undoSteps = [];
    if (!this.killed.match(CHIP)) this.chips.clear();
    return text;
  }

  move(motion: Motion): void {
    this.moveTo(motion(this.text, this.caret));
  }

  /** False at the first or last row. */
  moveRow(direction: 1 | -1): boolean {
    const offset = offsetInNextRow(this.text, this.caret, this.width, direction);
    if (offset !== undefined) this.moveTo(offset);
    return offset !== undefined;
  }

  erase(motion: Motion, kind: 'erase' | 'kill' = 'erase'): void {
    const target = this.outsideChips(motion(this.text, this.caret));
    const [from, to] = [Math.min(target, this.caret), Math.max(target, this.caret)];
    if (from === to) return;
    if (kind === 'kill') {
      const earlier = this.lastEdit === 'kill' ? this.killed : '';
      const removed = this.text.slice(from, to);
      this.killed = target < this.caret ? removed + earlier : earlier + removed;
    }
    this.replace(from, to, '', kind);
  }

  yank(): void {
    this.replace(this.caret, this.caret, this.killed);
  }

  undo(): void {
    Object.assign(this, this.undoSteps.pop());
    this.lastEdit = 'other';
  }

  /** Turns the chip beside the caret into its text; false when there is none. */
  openChip(): boolean {
    const chip = this.findChip((start, end) => start <= this.caret && this.caret <= end);
    if (chip) this.replace(chip.start, chip.end, chip.text);
    return Boolean(chip);
  }

  replace(from: number, to: number, text: string, kind: EditKind = 'other'): void {
    const continues = kind !== 'other' && kind === this.lastEdit;
    if (!continues && this.undoSteps.push({ text: this.text, caret: this.caret }) > UNDO_STEPS) this.undoSteps.shift();
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
    this.caret = from + text.length;
    this.lastEdit = kind;
  }

  private moveTo(offset: number): void {
    this.caret = this.outsideChips(offset);
    this.lastEdit = 'other';
  }

  private chipIfLarge(text: string): string {
    const lines = text.trimEnd().split('\n').length;
    if (lines < CHIP_FROM.lines && text.length < CHIP_FROM.characters) return text;
    const label = `[Pasted #${this.chips.size + 1}: ${lines > 1 ? plural(lines, 'line') : plural(text.length, 'character')}]`;
    this.chips.set(label, text);
    return label;
  }

  private findChip(
    test: (start: number, end: number) => boolean,
  ): { start: number; end: number; text: string } | undefined {
    if (this.chips.size === 0) return undefined;
    for (const { 0: label, index: start } of this.text.matchAll(CHIP)) {
      const text = this.chips.get(label);
      if (text !== undefined && test(start, start + label.length)) return { start, end: start + label.length, text };
    }
    return undefined;
  }

  /** A move that would end inside a chip goes on to its far edge. */
  private outsideChips(offset: number): number {
    const chip = this.findChip((start, end) => start < offset && offset < end);
    if (!chip) return offset;
    return offset < this.caret ? chip.start : chip.end;
  }
}
