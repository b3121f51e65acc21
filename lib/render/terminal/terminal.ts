import type { Size } from './canvas.ts';
import { type Reflow, reflowOf } from './inline-screen.ts';
import { KeyDecoder } from './key-decoder.ts';
import type { Key } from './key-names.ts';

type Switch = readonly [on: string, off: string];

/** Erased before it is left: after a resize, tmux would wrap some of it into the history. */
const ALTERNATE_SCREEN: Switch = ['\x1b[?1049h', '\x1b[H\x1b[J\x1b[?1049l'];
const MOUSE: Switch = ['\x1b[?1000h\x1b[?1006h', '\x1b[?1006l\x1b[?1000l'];
/** Bracketed paste, focus reports, kitty keys, modifyOtherKeys, and a place for the window's own title. */
const INPUT_MODES: Switch = [
  '\x1b[?2004h\x1b[?1004h\x1b[>1u\x1b[>4;2m\x1b[22;2t',
  '\x1b[23;2t\x1b[>4m\x1b[<u\x1b[?1004l\x1b[?2004l\x1b[?25h',
];

export interface TerminalListener {
  keys(keys: Key[]): void;
  resized(): void;
}

const withoutControls = (text: string): string => text.replace(/[\x00-\x1f\x7f-\x9f]/g, ' ');

/** The process's terminal: its modes, its size and its keyboard. */
export class Terminal {
  /** False while the shell or another program has the terminal. */
  held = false;
  reflow: Reflow = 'wraps';
  private readonly alternateScreen: boolean;
  private readonly listener: TerminalListener;
  private readonly decoder = new KeyDecoder();
  private expiry: NodeJS.Timeout | undefined;
  private mouse: boolean;
  private focused = true;
  private title = '';

  constructor(alternateScreen: boolean, listener: TerminalListener) {
    this.alternateScreen = alternateScreen;
    this.mouse = alternateScreen;
    this.listener = listener;
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => this.receive(this.decoder.push(chunk)));
    process.stdout.on('resize', () => this.held && listener.resized());
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  write(bytes: string): void {
    if (bytes) process.stdout.write(bytes);
  }

  acquire(): void {
    process.stdin.setRawMode(true).resume();
    this.held = true;
    this.title = '';
    this.write(this.modes().reduce((bytes, [on]) => bytes + on, ''));
  }

  /** Modes go off before raw mode ends, or the shell would receive their last reports as typed text. */
  release(): void {
    if (!this.held) return;
    this.held = false;
    clearTimeout(this.expiry);
    this.write(this.modes().reduceRight((bytes, [, off]) => bytes + off, ''));
    process.stdin.setRawMode(false).pause();
  }

  /** Asks which terminal this is, for `reflow`. An answer that came after the exit would land in the shell. */
  identify(): void {
    if (this.held) this.write('\x1b[>c');
  }

  setMouse(on: boolean): void {
    this.mouse = on;
    this.write(MOUSE[on ? 0 : 1]);
  }

  setTitle(title: string): void {
    if (title !== this.title) this.write(`\x1b]2;${withoutControls(title)}\x07`);
    this.title = title;
  }

  /** A desktop notification where the terminal has them, and the bell. */
  notifyIfUnfocused(message: string): void {
    if (this.held && !this.focused) this.write(`\x1b]9;${withoutControls(message)}\x07\x07`);
  }

  copy(text: string): void {
    this.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  /** Each screen has its own keyboard modes, so the screen is switched first. */
  private modes(): Switch[] {
    return [...(this.alternateScreen ? [ALTERNATE_SCREEN] : []), INPUT_MODES, ...(this.mouse ? [MOUSE] : [])];
  }

  private receive(decoded: Key[]): void {
    clearTimeout(this.expiry);
    const { waitMs } = this.decoder;
    // After a busy spell timers run before reads; the extra turn lets input that is already there come first.
    if (waitMs)
      this.expiry = setTimeout(() => (this.expiry = setTimeout(() => this.receive(this.decoder.expire()))), waitMs);
    const keys: Key[] = [];
    for (const key of decoded) {
      if (key.name === 'identity') this.reflow = reflowOf(key.text);
      else if (key.name === 'focus' || key.name === 'blur') this.focused = key.name === 'focus';
      else keys.push(key);
    }
    if (keys.length > 0) this.listener.keys(keys);
  }
}
