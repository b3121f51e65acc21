import { type Style, style } from '../theme.ts';
import { hardWrap } from '../wrap.ts';
import { continueContainers, RULE, startContainers } from './containers.ts';
import { FENCE_OPENING, Fence, leadingSpaces } from './fence.ts';
import type { Margin } from './margin.ts';
import { closeSpans } from './open-spans.ts';
import { Paragraph } from './paragraph.ts';
import { Table } from './table.ts';

const HEADING = /^ {0,3}(#{1,6})(?: +|$)/;
const UNDERLINE = /^ {0,3}(={3,}|-{3,}) *$/;
/** A line that starts with anything else is text, a table row or code. */
const MAY_START_BLOCK = /^[ >\-+*_#`~=\d]/;

const TITLE: Style = (text) => style.bold(style.underline(style.accent(text)));
const SECTION: Style = (text) => style.bold(style.accent(text));
const headingStyle = (level: number): Style => [TITLE, SECTION][level - 1] ?? style.bold;

/**
 * Finds the blocks of a document one line at a time, and draws each part as soon as no later line can change it.
 * marked's block lexer cannot resume, so it would read a long list or fence again on every frame.
 */
export class Blocks {
  constructor(
    readonly margin: Margin,
    private leaf?: Paragraph | Fence | Table,
  ) {}

  /** A copy that can be fed an unfinished line and closed. Its cost does not depend on what came before. */
  fork(previewRows: number): Blocks {
    return new Blocks(this.margin.fork(previewRows), this.leaf?.fork());
  }

  /** `whole` is false when the line is so long that `extendLine` will bring the rest. */
  startLine(line: string, whole: boolean): void {
    const { margin, leaf } = this;
    const continued = continueContainers(margin.containers, line);
    const { depth, text: inner } = continued;
    const inside = depth === margin.containers.length;
    if (inside && leaf instanceof Fence) {
      if (!leaf.startLine(inner, margin)) this.leaf = undefined;
      return;
    }
    if (inside && leaf instanceof Paragraph && this.#promoteLastLine(leaf, inner)) return;

    const { started, text } = MAY_START_BLOCK.test(inner)
      ? startContainers(margin.containers, continued)
      : { started: [], text: inner };
    const kind = classify(text, whole);
    if (started.length === 0 && (kind === 'text' || kind === 'code')) {
      // Text goes on with the paragraph before it, even without its indent or quote marker.
      if (leaf instanceof Paragraph && !leaf.paint && (inside || !text.startsWith('|'))) {
        leaf.addLine(inside ? text : text.trimStart(), margin);
        return;
      }
      if (leaf instanceof Table && inside && whole && text.includes('|')) {
        leaf.addRow(margin.previewRows === undefined ? text : closeSpans(text));
        return;
      }
    }
    this.#closeLeaf();
    margin.closeTo(depth);
    margin.containers.push(...started);
    if (kind !== 'blank' || started.length === 0) this.#startLeaf(kind, text);
  }

  extendLine(text: string): void {
    if (this.leaf instanceof Fence) this.leaf.extend(text);
    else {
      if (!(this.leaf instanceof Paragraph)) {
        this.#closeLeaf();
        this.leaf = new Paragraph();
      }
      this.leaf.extend(text, this.margin);
    }
  }

  endLine(): void {
    if (this.leaf instanceof Fence) this.leaf.endLine(this.margin);
  }

  /** `unfinished` says that this is a preview of a line still being written. */
  close(unfinished: boolean): void {
    if (unfinished && this.leaf instanceof Paragraph) this.leaf.close(this.margin, true);
    this.#closeLeaf();
    this.margin.closeTo(1);
  }

  #startLeaf(kind: LineKind, text: string): void {
    const { margin } = this;
    if (kind === 'blank') margin.gap();
    else if (kind === 'fence') this.leaf = Fence.open(text, margin);
    else if (kind === 'rule') margin.add([style.dim('─'.repeat(margin.room))]);
    else if (kind === 'code') margin.add(hardWrap(text.trimEnd(), margin.room));
    else {
      const heading = kind === 'heading' ? HEADING.exec(text) : null;
      if (heading && margin.containers.length === 1) margin.gap();
      this.leaf = new Paragraph(heading ? headingStyle((heading[1] as string).length) : undefined);
      this.leaf.extend(heading ? text.slice(heading[0].length).replace(/ #+ *$/, '') : text.trimStart(), margin);
    }
  }

  /** A row of dashes makes the line above it the head of a table, or a heading. */
  #promoteLastLine(paragraph: Paragraph, text: string): boolean {
    if (paragraph.paint || !/^ *[|:=-]/.test(text)) return false;
    const { lastLine } = paragraph;
    const underline = lastLine === '' ? null : UNDERLINE.exec(text);
    const promoted = underline
      ? new Paragraph(headingStyle(text.includes('=') ? 1 : 2), lastLine)
      : Table.open(lastLine, text);
    if (!promoted) return false;
    paragraph.dropLastLine();
    this.#closeLeaf();
    this.leaf = promoted;
    return true;
  }

  #closeLeaf(): void {
    if (!(this.leaf instanceof Fence)) this.leaf?.close(this.margin);
    this.leaf = undefined;
  }
}

type LineKind = 'blank' | 'fence' | 'rule' | 'heading' | 'code' | 'text';

function classify(text: string, whole: boolean): LineKind {
  const spaces = leadingSpaces(text);
  if (spaces === text.length) return 'blank';
  if (!MAY_START_BLOCK.test(text)) return 'text';
  if (HEADING.test(text)) return 'heading';
  if (!whole) return 'text';
  if (spaces >= 4) return 'code';
  if (FENCE_OPENING.test(text)) return 'fence';
  return RULE.test(text) ? 'rule' : 'text';
}
