import { indent, truncate } from '../width.ts';

/** The reply itself, a quote or a list item: something that puts a prefix before each of its rows. */
export interface Container {
  kind: 'reply' | 'quote' | 'item';
  first: string;
  rest: string;
  /** Of the wider prefix. */
  width: number;
  /** For an item: the indent that keeps a source line inside it, and the indent of its text. */
  leastIndent?: number;
  textIndent?: number;
}

/** Collects rows, putting before each the markers of the containers that are open. */
export class Margin {
  rows: string[] = [];
  containers: Container[];
  /** How many of the containers have drawn their first row. */
  #started = 0;
  #gap = false;

  constructor(
    public width: number,
    containers: Container[],
    /** Set on a preview, which needs only this many of the last rows. */
    readonly previewRows?: number,
  ) {
    this.containers = containers;
  }

  /** A copy to draw a preview on. */
  fork(previewRows: number): Margin {
    const copy = new Margin(this.width, [...this.containers], previewRows);
    copy.#started = this.#started;
    copy.#gap = this.#gap;
    return copy;
  }

  /** The cells left beside the markers. */
  get room(): number {
    return this.width - Math.min(this.#prefixWidth, this.#widestPrefix);
  }

  get #prefixWidth(): number {
    let total = 0;
    for (const { width } of this.containers) total += width;
    return total;
  }

  get #widestPrefix(): number {
    return Math.max(0, Math.min(this.width - 2, Math.floor(this.width * 0.75)));
  }

  /** Asks for one blank row before the next, if there is a next. */
  gap(): void {
    this.#gap = this.#started > 0;
  }

  add(rows: string[]): void {
    if (rows.length === 0) return;
    this.#closeGap();
    let prefix = this.#prefix(this.containers.length);
    const changes = this.owesMarker;
    this.#started = this.containers.length;
    for (const [index, row] of rows.entries()) {
      if (index === 1 && changes) prefix = this.#prefix(this.containers.length);
      this.rows.push(row === '' ? prefix.trimEnd() : indent(prefix, row));
    }
  }

  /** Adds a row with no prefix at all. */
  addBare(row: string): void {
    this.#closeGap();
    this.rows.push(row);
  }

  /** A bullet, a number or the reply's own mark waits for a row to stand on. */
  get owesMarker(): boolean {
    return this.#started < this.containers.length;
  }

  get inQuote(): boolean {
    return this.containers.some(({ kind }) => kind === 'quote');
  }

  /** Keeps the outermost `depth` containers. */
  closeTo(depth: number): void {
    if (depth === this.containers.length) return;
    // An empty item still shows its marker.
    if (this.owesMarker) this.add(['']);
    this.containers.length = depth;
    this.#started = depth;
  }

  #closeGap(): void {
    if (this.#gap) this.rows.push(this.#prefix(this.#started).trimEnd());
    this.#gap = false;
  }

  #prefix(depth: number): string {
    let prefix = '';
    for (let index = 0; index < depth; index++) {
      prefix += (this.containers[index] as Container)[index < this.#started ? 'rest' : 'first'];
    }
    return this.#prefixWidth <= this.#widestPrefix ? prefix : truncate(prefix, this.#widestPrefix, '');
  }
}
