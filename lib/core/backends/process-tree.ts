import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Inherited by everything a command starts, so it also marks those that left the group and lost their parent. */
export const MARKER_VARIABLE = 'SNOWPEA_COMMAND_ID';

interface Row {
  pid: number;
  parent: number;
  /** In the command's own group or session, or carrying its marker. */
  belongs: boolean;
}

/** The living processes of the command whose first process was `leader`. */
export async function findDescendants(leader: number, marker: string): Promise<number[]> {
  const rows = process.platform === 'linux' ? await readProc(leader, marker) : await askPs(leader);
  const children = new Map<number, number[]>(rows.map(({ pid }) => [pid, []]));
  for (const { pid, parent } of rows) children.get(parent)?.push(pid);
  const found = new Set(rows.filter((row) => row.belongs).map((row) => row.pid));
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

async function readProc(leader: number, marker: string): Promise<Row[]> {
  const rows: Row[] = [];
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  for (const [index, pid] of pids.entries()) {
    if (index % 100 === 99) await nextTurn();
    const stat = readIfAllowed(`/proc/${pid}/stat`);
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z') continue;
    const belongs =
      Number(session) === leader || readIfAllowed(`/proc/${pid}/environ`).includes(`${MARKER_VARIABLE}=${marker}\0`);
    rows.push({ pid, parent: Number(parent), belongs });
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
    execFile('/bin/ps', ['-axo', 'pid=,ppid=,pgid=,stat='], (_error, stdout) => resolve(stdout)),
  );
  return table.split('\n').flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return { pid: Number(pid), parent: Number(parent), belongs: Number(group) === leader };
  });
}
