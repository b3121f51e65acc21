import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Seat } from '../race/seat.ts';

const sessionsFolder = (seat: Seat): string => join(seat.home, '.snowpea', 'sessions');

export const logOf = (seat: Seat, id: string): string => join(sessionsFolder(seat), id, 'events.jsonl');

/** The session that snowpea saved when the check began. */
export function savedSession(seat: Seat): string {
  const id = readdirSync(sessionsFolder(seat)).find((name) => name.startsWith('s-'));
  if (!id) throw new Error('no session was saved');
  return id;
}

/** Copies that session until the home holds `count`. */
export function copySessions(seat: Seat, id: string, count: number): void {
  const log = readFileSync(logOf(seat, id), 'utf8');
  for (let copy = 1; copy < count; copy++) {
    const copyId = `s-${String(copy).padStart(id.length - 2, '0')}`;
    mkdirSync(join(sessionsFolder(seat), copyId), { recursive: true });
    writeFileSync(logOf(seat, copyId), log.replaceAll(id, copyId));
  }
}

/** Answers each prompt with a command that prints 20 KB, and its result with `reply()`. */
export function scriptToolTurns(seat: Seat, reply: () => string): void {
  const call = seat.contestant.shellCall("seq -f '%079g' 250");
  seat.script = ({ messages }) => {
    const last = messages.at(-1);
    if (last?.role !== 'tool') return { calls: [call] };
    return { text: last.text.length >= 19_000 ? reply() : `The command gave only: ${last.text.slice(0, 200)}` };
  };
}
