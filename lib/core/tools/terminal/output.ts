import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { clip, contentBudget, formatSize, head, tail } from '../bounds.ts';
import type { ToolContext } from '../tool.ts';
import { CleanStream } from './clean-stream.ts';

const MAX_LOG_BYTES = 16_000_000;
const RECENT_LINES = 5;
const RECENT_LINE_CHARS = 200;
/** A cut moves this far to fall between two lines. */
const LINE_SEARCH_CHARS = 200;

let logs = 0;

/** A command's output in constant memory: all of it while short, then head and tail, with the rest in a file. */
export class Output {
  /** Set once the output is being saved. */
  logPath: string | undefined;
  readonly #context: ToolContext;
  readonly #stream: CleanStream;
  readonly #budget: number;
  #head = '';
  /** Everything, until the budget is passed. */
  #tail = '';
  #bytes = 0;
  #log: Writable | undefined;
  #logFailed = false;

  constructor(context: ToolContext) {
    this.#context = context;
    this.#stream = new CleanStream((text) => context.mask(text));
    this.#budget = contentBudget(context.maxOutputChars);
  }

  write(chunk: string): void {
    this.#keep(this.#stream.push(chunk));
  }

  /** Saves the output so far, and from now on. */
  startLog(): void {
    if (this.logPath) return;
    this.logPath = join(this.#context.outputFolder, `${Date.now().toString(36)}-${++logs}.log`);
    const fail = (): void => {
      this.#logFailed = true;
    };
    try {
      this.#log = this.#context.backend.createPrivateFile(this.logPath).on('error', fail);
      this.#log.write(this.#tail);
    } catch {
      fail();
    }
  }

  /** Resolves when the saved output can be read. */
  async flush(): Promise<void> {
    const log = this.#log;
    if (log?.writable) await new Promise((resolve) => log.write('', resolve));
  }

  async end(): Promise<void> {
    this.#keep(this.#stream.end());
    await this.flush();
    this.#log?.end();
  }

  /** The last few lines. */
  recent(): string {
    const lines = tail(this.#tail + this.#stream.unfinished(), 4000)
      .trimEnd()
      .split('\n');
    return lines
      .slice(-RECENT_LINES)
      .map((line) => clip(line, RECENT_LINE_CHARS))
      .join('\n');
  }

  /** What the model reads. */
  text(): string {
    const unfinished = this.#stream.unfinished();
    const latest = this.#tail + unfinished;
    if (!this.#head && latest.length <= this.#budget) return latest.replace(/\n$/, '');
    // Errors and summaries come last, so the end gets more room.
    let start = head(this.#head || latest, Math.floor(this.#budget * 0.4));
    let end = tail(latest, Math.floor(this.#budget * 0.6));
    const lastFeed = start.lastIndexOf('\n');
    if (lastFeed > 0 && start.length - lastFeed < LINE_SEARCH_CHARS) start = start.slice(0, lastFeed + 1);
    const firstFeed = end.indexOf('\n');
    if (firstFeed < Math.min(LINE_SEARCH_CHARS, end.length - 1)) end = end.slice(firstFeed + 1);
    const omitted = this.#bytes + Buffer.byteLength(unfinished) - Buffer.byteLength(start + end);
    const note = `[… ${formatSize(omitted)} omitted. ${this.whereSaved()}]`;
    return [start, note, end].map((part) => part.replace(/\n$/, '')).join('\n');
  }

  whereSaved(): string {
    if (this.#logFailed) return 'The output could not be saved.';
    const part = this.#bytes > MAX_LOG_BYTES ? `The first ${formatSize(MAX_LOG_BYTES)} are` : 'The whole output is';
    return `${part} in ${this.logPath}`;
  }

  #keep(text: string): void {
    if (!text) return;
    if (!this.#head && this.#tail.length + text.length > this.#budget) {
      this.startLog();
      this.#head = head(this.#tail + text, this.#budget);
    }
    const room = MAX_LOG_BYTES - this.#bytes;
    const size = Buffer.byteLength(text);
    if (room > 0 && this.#log?.writable) {
      this.#log.write(
        size <= room ? text : text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read),
      );
    }
    this.#bytes += size;
    this.#tail = text.length >= this.#budget ? text : this.#tail + text;
    if (this.#tail.length > 2 * this.#budget) this.#tail = tail(this.#tail, this.#budget);
  }
}
