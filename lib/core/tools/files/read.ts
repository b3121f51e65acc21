import { mediaType } from '../../attachments/file-type.ts';
import { contentBudget, formatSize, head } from '../bounds.ts';
import { locate } from '../paths.ts';
import type { ToolContext, ToolOutcome } from '../tool.ts';
import { binaryFileError, encodingOf, MAX_WHOLE_FILE_BYTES, requireFile, startHash } from './text-file.ts';

const DEFAULT_LINES = 2000;
const LINE_CHARS = 2000;
/** Held beyond a cut, so that a key which straddles it is still recognised. */
const KEY_CHARS = 4096;

interface ReadArguments {
  path: string;
  offset?: number;
  limit?: number;
}

export async function readFile(args: ReadArguments, context: ToolContext): Promise<ToolOutcome> {
  const file = await locate(args.path, context);
  requireFile(file);
  const first = args.offset || 1;
  const page = new Page(first, args.limit ?? DEFAULT_LINES, context);
  const hash = startHash();
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let bytesRead = 0;
  let whole = true;
  for await (const chunk of context.backend.readStream(file.path) as AsyncIterable<Buffer>) {
    context.signal.throwIfAborted();
    if (!decoder) {
      const media = mediaType(chunk);
      if (media) return (await import('../../attachments/show-file.ts')).showFile(file, media, context);
      const encoding = encodingOf(chunk);
      if (!encoding) throw binaryFileError(file);
      decoder = new TextDecoder(encoding);
    }
    page.add(decoder.decode(chunk, { stream: true }));
    bytesRead += chunk.length;
    if (Math.max(file.size, bytesRead) <= MAX_WHOLE_FILE_BYTES) hash.update(chunk);
    else if (page.overflowed) {
      whole = false;
      break;
    }
  }
  if (whole) page.end(decoder?.decode() ?? '');
  if (page.lines.length === 0 && page.total > 0) {
    throw new Error(`${file.name} ends at line ${page.total}, before offset ${first}.`);
  }
  context.workspace.seenFiles.set(file.path, hash.digest('base64'));
  if (page.total === 0) return '[Empty file.]';
  if (!page.overflowed) return page.lines.join('\n');
  const next = first + page.lines.length;
  const size = whole ? page.total : `a ${formatSize(file.size)} file`;
  return `${page.lines.join('\n')}\n[Lines ${first}-${next - 1} of ${size}. Continue with offset=${next}.]`;
}

/** Picks numbered lines out of a stream of text, holding no more than it will show. */
class Page {
  readonly lines: string[] = [];
  /** Lines ended so far. */
  total = 0;
  /** There is a line after the page. */
  overflowed = false;
  readonly #first: number;
  readonly #limit: number;
  readonly #lineChars: number;
  readonly #mask: (text: string) => string;
  #room: number;
  #line = '';
  #lineLength = 0;

  constructor(first: number, limit: number, context: ToolContext) {
    this.#first = first;
    this.#limit = limit;
    this.#mask = (text) => context.mask(text);
    this.#room = contentBudget(context.maxOutputChars);
    this.#lineChars = limit === 1 ? this.#room : Math.min(LINE_CHARS, this.#room);
  }

  add(text: string): void {
    for (let start = 0; start < text.length; ) {
      const feed = text.indexOf('\n', start);
      const end = feed < 0 ? text.length : feed;
      if (this.lines.length === this.#limit) this.overflowed = true;
      if (this.#wanted() && this.#line.length < this.#lineChars + KEY_CHARS) this.#line += text.slice(start, end);
      this.#lineLength += end - start;
      if (feed >= 0) this.#endLine();
      start = end + 1;
    }
  }

  end(rest: string): void {
    this.add(rest);
    if (this.#lineLength > 0) this.#endLine();
  }

  #wanted(): boolean {
    return !this.overflowed && this.total + 1 >= this.#first;
  }

  #endLine(): void {
    if (this.#wanted()) {
      const shown = `${this.total + 1}\t${this.#shorten(this.#mask(this.#line.replace(/\r$/, '')))}`;
      this.#room -= shown.length + 1;
      if (this.#room < 0 && this.lines.length > 0) this.overflowed = true;
      else this.lines.push(shown);
    }
    this.total++;
    this.#line = '';
    this.#lineLength = 0;
  }

  #shorten(line: string): string {
    if (line.length <= this.#lineChars) return line;
    const advice = this.#limit === 1 ? 'use shell for the rest' : 'limit=1 shows more';
    return `${head(line, this.#lineChars)}… [line of ${this.#lineLength} characters cut; ${advice}]`;
  }
}
