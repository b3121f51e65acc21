import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';

export interface EmulatorOptions {
  columns?: number;
  rows?: number;
  /** Emulators disagree on emoji, as real terminals do. */
  unicode?: '11' | 'graphemes';
}

/** A terminal in memory, and what a person would read on it. */
export function createEmulator({ columns = 80, rows = 24, unicode = '11' }: EmulatorOptions = {}) {
  const term = new xterm.Terminal({ cols: columns, rows, scrollback: 20_000, allowProposedApi: true, logLevel: 'off' });
  term.loadAddon(unicode === '11' ? new Unicode11Addon() : new UnicodeGraphemesAddon());
  if (unicode === '11') term.unicode.activeVersion = '11';

  const line = (index: number) => term.buffer.active.getLine(index)!;
  const rowsFrom = (first: number) =>
    Array.from({ length: term.buffer.active.length - first }, (_, row) =>
      line(first + row)
        .translateToString(true)
        .trimEnd(),
    );

  return {
    term,
    write: (bytes: string) => new Promise<void>((parsed) => term.write(bytes, parsed)),
    /** The rows on the screen. */
    rows: () => rowsFrom(term.buffer.active.baseY),
    screen: () => rowsFrom(term.buffer.active.baseY).join('\n').trimEnd(),
    /** The scrollback and the screen. */
    text: () => rowsFrom(0).join('\n').trimEnd(),
    cursor: () => ({ row: term.buffer.active.cursorY, column: term.buffer.active.cursorX }),
    /** The first cell of the last occurrence of `text`, which only narrow characters may precede. */
    cellAt(text: string) {
      const all = rowsFrom(0);
      const row = all.findLastIndex((candidate) => candidate.includes(text));
      return line(row).getCell(all[row]!.indexOf(text))!;
    },
    /** What selecting everything would copy: rows that the terminal wrapped are joined. */
    copied() {
      const lines: string[] = [];
      for (let index = 0; index < term.buffer.active.length; index++) {
        lines.push((line(index).isWrapped ? lines.pop() : '') + line(index).translateToString(true));
      }
      return lines;
    },
  };
}
