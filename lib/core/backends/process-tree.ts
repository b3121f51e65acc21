import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Inherited by everything a command starts, so it also marks those that left the group and lost their parent. */
export const MARKER_VARIABLE = 'SNOWPEA_COMMAND_ID';

export interface Descendant {
  pid: number;
  /** Tells the process from a later one with the same number. */
  started: string;
}

interface Row extends Descendant {
  parent: number;
  /** In the command's own group or session, or carrying its marker. */
  belongs: boolean;
}

/**
 * The living processes of the command whose first process was `leader`. Those `known` from before stay, because a
 * child with a cleared environment cannot be traced once its parent has gone.
 */
export async function findDescendants(leader: number, marker: string, known: Descendant[]): Promise<Descendant[]> {
  const rows = process.platform === 'linux' ? await readProc(leader, marker) : await askPs(leader);
  const children = new Map<number, Row[]>(rows.map(({ pid }) => [pid, []]));
  for (const row of rows) children.get(row.parent)?.push(row);
  const starts = new Map(known.map(({ pid, started }) => [pid, started]));
  const found = new Set(rows.filter((row) => row.belongs || starts.get(row.pid) === row.started));
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

async function readProc(leader: number, marker: string): Promise<Row[]> {
  const rows: Row[] = [];
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  for (const [index, pid] of pids.entries()) {
    if (index % 100 === 99) await nextTurn();
    const stat = readIfAllowed(`/proc/${pid}/stat`);
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, , session] = fields;
    if (!state || state === 'Z') continue;
    const belongs =
      Number(session) === leader || readIfAllowed(`/proc/${pid}/environ`).includes(`${MARKER_VARIABLE}=${marker}\0`);
    rows.push({ pid, started: fields[19] ?? '', parent: Number(parent), belongs });
  }
  return rows;
}

function readIfAllowed(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

async function askPs(leader: number): Promise<Row[]> {
  const table = await new Promise<string>((resolve) =>
    execFile('/bin/ps', ['-axo', 'pid=,ppid=,pgid=,stat=,lstart='], (_error, stdout) => resolve(stdout)),
  );
  return table.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...date] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return { pid: Number(pid), started: date.join(' '), parent: Number(parent), belongs: Number(group) === leader };
  });
}
