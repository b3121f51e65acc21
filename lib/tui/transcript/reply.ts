import { MarkdownStream, renderMarkdown } from '../../render/markdown/stream.ts';
import { style } from '../../render/theme.ts';
import type { Block } from './blocks.ts';

const PREFIXES = { firstPrefix: `${style.accent('◆')} `, restPrefix: '  ' };

/** One reply of the model, handed out line by line while it streams. */
export class Reply {
  text = '';
  ended = false;
  private stream: MarkdownStream | undefined;
  private width = 0;
  private unparsed = '';

  append(text: string): void {
    this.text += text;
    this.unparsed += text;
  }

  /** Parsing waits for the next timed frame, so a frame that answers a key stays cheap. */
  parse(): void {
    if (this.unparsed) this.stream?.push(this.unparsed);
    this.unparsed = '';
  }

  takeFinished(width: number): string[] {
    if (!this.stream) {
      this.stream = new MarkdownStream(width, PREFIXES);
      this.unparsed = this.text;
      this.parse();
    } else if (width !== this.width) this.stream.resize(width);
    this.width = width;
    if (!this.ended) return this.stream.takeFinished();
    this.parse();
    return this.stream.end();
  }

  /** The rows that may still change. */
  tail(maxRows: number): string[] {
    return this.stream?.tail(maxRows) ?? [];
  }

  rewind(): void {
    this.stream = undefined;
  }
}

export function replyBlock(text: string): Block {
  return (width) => renderMarkdown(text, width, PREFIXES);
}
