import { type Highlighter, highlighterFor } from '../highlight.ts';
import { style } from '../theme.ts';
import { truncate } from '../width.ts';
import { hardWrap } from '../wrap.ts';
import type { Margin } from './margin.ts';

export const FENCE_OPENING = /^( *)(`{3,}(?=[^`]*$)|~{3,}) *(.*)/;
const CLOSING = /^( *)(`{3,}|~{3,}) *$/;

/** Fenced code. Each line is drawn as soon as it is complete. */
export class Fence {
  private constructor(
    private readonly marker: string,
    private readonly indent: number,
    private highlight: Highlighter,
    private line?: string,
  ) {}

  static open(text: string, margin: Margin): Fence {
    const [, spaces = '', marker = '', info = ''] = FENCE_OPENING.exec(text) ?? [];
    drawEdge(marker + info.trimEnd(), margin);
    return new Fence(marker, spaces.length, highlighterFor(/^[\w+#-]*/.exec(info)?.[0] ?? ''));
  }

  /** Of a line so long that it arrives in parts, a preview shows only the latest. */
  fork(): Fence {
    return new Fence(this.marker, this.indent, this.highlight);
  }

  /** Returns false when `text` was the closing fence. */
  startLine(text: string, margin: Margin): boolean {
    const [, spaces = '', marker] = CLOSING.exec(text) ?? [];
    if (marker?.startsWith(this.marker) && spaces.length < this.indent + 4) {
      drawEdge(this.marker, margin);
      return false;
    }
    this.line = text.slice(Math.min(this.indent, leadingSpaces(text)));
    return true;
  }

  extend(text: string): void {
    this.line = (this.line ?? '') + text;
  }

  endLine(margin: Margin): void {
    if (this.line === undefined) return;
    const { text, next } = this.highlight(this.line.trimEnd());
    this.highlight = next;
    this.line = undefined;
    if (margin.inQuote) margin.add(hardWrap(text, margin.room));
    // Left for the terminal to wrap, a long command is copied as one line.
    else if (margin.previewRows === undefined) margin.addBare(text);
    else for (const row of hardWrap(text, margin.width)) margin.addBare(row);
  }
}

function drawEdge(text: string, margin: Margin): void {
  if (margin.inQuote || margin.owesMarker) margin.add([style.dim(truncate(text, margin.room))]);
  else margin.addBare(style.dim(truncate(text, margin.width)));
}

export function leadingSpaces(text: string): number {
  let count = 0;
  while (text.charCodeAt(count) === 0x20) count++;
  return count;
}
