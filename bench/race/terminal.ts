import { setTimeout as delay } from 'node:timers/promises';
import { type IPty, spawn } from '@lydell/node-pty';
import unicode from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { sum } from './statistics.ts';

const SIZE = { cols: 120, rows: 40 };
const QUERY = /\x1b(\[[>?=]?[\d;]*([cnqt]|\$p)|\[\?u|\]1[01];\?)/;
const AFTER_FRAME = /(?<=\x1b\[\?2026l)/;
const COLOURS = { 10: 'ffff/ffff/ffff', 11: '0000/0000/0000' };
const PAUSE_MS = 100;
const BACKLOG_MS = 1000;

interface Chunk {
  at: number;
  text: string;
}

/** Gets its `at` once the screen has shown what was looked for: the time when those bytes arrived. */
export interface Sighting {
  pattern: string | RegExp;
  at?: number;
}

const holds = (text: string, pattern: Sighting['pattern']): boolean =>
  typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text);

/**
 * A program on a real PTY. Output is only stamped as it arrives; the emulator catches up later, or at once when
 * the program waits for an answer, so its work is not part of any time.
 */
export class Terminal {
  exited = false;
  readonly pid: number;
  private readonly pty: IPty;
  private readonly emulator = new xterm.Terminal({ ...SIZE, allowProposedApi: true, logLevel: 'off' });
  private readonly chunks: Chunk[] = [];
  private emulated = 0;
  private readonly awaited = new Set<Sighting>();

  constructor(file: string, args: string[], cwd: string, env: Record<string, string>) {
    this.emulator.loadAddon(new unicode.Unicode11Addon());
    this.emulator.unicode.activeVersion = '11';
    this.emulator.onData((answer) => this.type(answer));
    for (const [code, colour] of Object.entries(COLOURS)) {
      this.emulator.parser.registerOscHandler(Number(code), (data) => {
        if (data === '?') this.type(`\x1b]${code};rgb:${colour}\x1b\\`);
        return true;
      });
    }
    this.pty = spawn(file, args, { ...SIZE, name: env.TERM, cwd, env });
    this.pid = this.pty.pid;
    this.pty.onData((text) => {
      this.chunks.push({ at: performance.now(), text });
      if (QUERY.test(text)) this.catchUp();
    });
    this.pty.onExit(() => {
      this.exited = true;
    });
  }

  /** Returns the time just before the write. */
  type(keys: string): number {
    const at = performance.now();
    if (!this.exited) this.pty.write(keys);
    return at;
  }

  screen(): string {
    const buffer = this.emulator.buffer.active;
    const rows = Array.from({ length: SIZE.rows }, (_, row) => buffer.getLine(buffer.baseY + row));
    return rows.map((row) => row?.translateToString(true)).join('\n');
  }

  output(from: number, to = Number.POSITIVE_INFINITY): { bytes: number; text: string } {
    const texts = this.chunks.filter(({ at }) => at >= from && at <= to).map(({ text }) => text);
    return { bytes: sum(texts.map((text) => Buffer.byteLength(text))), text: texts.join('') };
  }

  /** Looks at the frames that arrive from now on. */
  lookFor(pattern: Sighting['pattern']): Sighting {
    this.catchUp();
    const sighting = { pattern };
    this.awaited.add(sighting);
    return sighting;
  }

  /** The time of the sighting, or nothing when `timeoutMs` passes first. */
  async whenSeenWithin(sighting: Sighting, timeoutMs: number): Promise<number | undefined> {
    const deadline = performance.now() + timeoutMs;
    while (sighting.at === undefined && !this.exited && performance.now() < deadline) {
      await delay(10);
      if (this.isWorthEmulating(sighting)) this.catchUp();
    }
    this.catchUp();
    if (sighting.at === undefined && this.exited) throw this.failure('the program exited');
    return sighting.at;
  }

  async whenSeen(sighting: Sighting, timeoutMs = 20_000): Promise<number> {
    const at = await this.whenSeenWithin(sighting, timeoutMs);
    if (at === undefined) throw this.failure(`${sighting.pattern} never showed`);
    return at;
  }

  /** Emulating in the middle of a burst would hold up the program, so it waits for a hint, a pause or a backlog. */
  private isWorthEmulating({ pattern }: Sighting): boolean {
    const pending = this.chunks.slice(this.emulated);
    const ageOf = (chunk?: Chunk): number => (chunk ? performance.now() - chunk.at : 0);
    if (ageOf(pending.at(-1)) > PAUSE_MS || ageOf(pending[0]) > BACKLOG_MS) return true;
    return pending.slice(-8).some(({ text }) => holds(text, pattern));
  }

  private failure(reason: string): Error {
    return new Error(
      `${reason}; the screen ended with: ${this.screen()
        .replace(/[\s─]+/g, ' ')
        .slice(-400)}`,
    );
  }

  private catchUp(): void {
    // The public `write` parses on a timer, which would delay the answers to queries.
    const core = (this.emulator as unknown as { _core: { writeSync(text: string): void } })._core;
    for (const { at, text } of this.chunks.slice(this.emulated)) {
      for (const part of text.split(AFTER_FRAME)) {
        core.writeSync(part);
        if (this.awaited.size > 0 && !this.emulator.modes.synchronizedOutputMode) this.look(at);
      }
    }
    this.emulated = this.chunks.length;
  }

  private look(at: number): void {
    const screen = this.screen();
    for (const sighting of this.awaited) {
      if (!holds(screen, sighting.pattern)) continue;
      sighting.at = at;
      this.awaited.delete(sighting);
    }
  }
}
