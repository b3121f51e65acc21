import type { Secrets } from '../settings/secrets.ts';

export type DeltaKind = 'message.delta' | 'reasoning.delta';

const INTERVAL_MS = 50;
/** In a flood, clients can draw one part while the next is being read. */
const FLOOD_CHARS = 8192;

/** Gathers streamed text into few events, since each wakes every client. The first leaves at once. */
export class DeltaBuffer {
  private readonly secrets: Secrets;
  private readonly emit: (kind: DeltaKind, text: string) => void;
  private kind: DeltaKind = 'message.delta';
  private text = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(secrets: Secrets, emit: (kind: DeltaKind, text: string) => void) {
    this.secrets = secrets;
    this.emit = emit;
  }

  add(kind: DeltaKind, text: string): void {
    if (kind !== this.kind) this.end();
    this.kind = kind;
    this.text += text;
    if (this.text.length > FLOOD_CHARS) this.flush();
    else if (!this.timer) this.flushIn(0);
  }

  /** Sends all but an end that may be the first half of an emoji or of a key. */
  flush(): boolean {
    const text = this.secrets.mask(this.text);
    const held = /[\ud800-\udbff]/.test(text.slice(-1)) ? 1 : this.secrets.keyStartAtEnd(text);
    return this.send(text, text.length - held);
  }

  /** The stream is whole: nothing needs holding back. */
  end(): void {
    this.send(this.text, this.text.length);
  }

  /** The stream broke off: what was held back stays unsent. */
  abandon(): void {
    this.flush();
    this.text = '';
  }

  private send(text: string, length: number): boolean {
    this.text = text.slice(length);
    if (length > 0) this.emit(this.kind, text.slice(0, length));
    return length > 0;
  }

  private flushIn(delayMs: number): void {
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (this.flush()) this.flushIn(INTERVAL_MS);
    }, delayMs);
  }
}
