// What a person does with any agent's terminal interface.
import { setTimeout as delay } from 'node:timers/promises';
import { kill } from './processes.ts';
import type { Seat } from './seat.ts';
import { type Sighting, Terminal } from './terminal.ts';

/** With the kernel's echo off, a typed character shows only when the program draws it. */
const HELD_SHELL = 'stty -echo; printf held; read go; printf "\\r    \\r"; exec "$@"';
export const CLEAR_LINE = '\x15';
const PROBE = 'Z';
const PROBE_SHOWN = /(?<![\w+-])Z(?![a-zA-Z])/;
const LETTERS = 'abcdefghijklmnopqrstuvwxy';

async function firstEcho(terminal: Terminal): Promise<number> {
  await terminal.whenSeen(terminal.lookFor('held'));
  const echo = terminal.lookFor(PROBE_SHOWN);
  const startedAt = terminal.type(`\n${PROBE}`);
  return (await terminal.whenSeen(echo)) - startedAt;
}

async function quit(terminal: Terminal): Promise<void> {
  for (let tick = 0; tick < 300 && !terminal.exited; tick++) {
    if (tick % 10 === 0) terminal.type('\x03');
    await delay(10);
  }
  if (!terminal.exited) kill(terminal.pid);
}

/** Opens the interface, and quits it with Ctrl+C after `use`. `launchMs` ran until it drew a typed character. */
export async function withUi<Result>(
  seat: Seat,
  use: (terminal: Terminal, launchMs: number) => Promise<Result>,
  args: string[] = [],
): Promise<Result> {
  const command = [seat.executable, ...seat.contestant.interactive, ...args];
  const terminal = new Terminal('/bin/sh', ['-c', HELD_SHELL, 'sh', ...command], seat.project, seat.env);
  try {
    return await use(terminal, await firstEcho(terminal));
  } finally {
    await quit(terminal);
  }
}

/** Like `withUi`, once the input is empty again and start-up work has ended. */
export function withIdleUi<Result>(
  seat: Seat,
  use: (terminal: Terminal, launchMs: number) => Promise<Result>,
  args?: string[],
): Promise<Result> {
  const prepared = async (terminal: Terminal, launchMs: number): Promise<Result> => {
    await seat.settle();
    terminal.type(CLEAR_LINE);
    await seat.settle(200);
    return use(terminal, launchMs);
  };
  return withUi(seat, prepared, args);
}

/** Types a line and presses Enter, which some agents take for part of a paste without a pause. Returns its time. */
export async function submit(terminal: Terminal, line: string, pauseMs = 200): Promise<number> {
  const typed = terminal.lookFor(line);
  terminal.type(line);
  await terminal.whenSeen(typed);
  await delay(pauseMs);
  return terminal.type('\r');
}

/** Presses up to `count` keys, 40–80 ms apart, while `goOn` holds. Returns how long each took to show. */
export async function typeKeys(
  terminal: Terminal,
  count: number,
  goOn = (): boolean => true,
): Promise<{ latencies: number[]; bytes: number }> {
  // The first character replaces a placeholder, and makes the line unlike anything else on the screen.
  let line = `${PROBE}${count}`;
  const opening = terminal.lookFor(line);
  terminal.type(line);
  await terminal.whenSeen(opening);
  await delay(100);
  const startedAt = performance.now();
  const presses: { at: number; echo: Sighting }[] = [];
  for (let index = 0; index < count && goOn(); index++) {
    const key = LETTERS.charAt(index % LETTERS.length);
    line += key;
    const echo = terminal.lookFor(line);
    presses.push({ echo, at: terminal.type(key) });
    await delay(40 + ((index * 17) % 41));
  }
  const latencies: number[] = [];
  for (const { at, echo } of presses) latencies.push((await terminal.whenSeen(echo)) - at);
  return { latencies, bytes: terminal.output(startedAt).bytes };
}
