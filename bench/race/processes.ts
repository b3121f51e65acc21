import { readdirSync, readFileSync } from 'node:fs';
import { sum } from './statistics.ts';

const TICKS_PER_SECOND = 100;

/** Empty once the process has gone. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

const field = (text: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0);

/** Daemons leave the process tree, but they keep the scratch home that they were started with. */
export function processesWithHome(home: string): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.filter((pid) => read(pid, 'environ').split('\0').includes(`HOME=${home}`));
}

/** User and system time, with that of the children it has waited for. */
export function cpuSeconds(pid: number): number {
  const stat = read(pid, 'stat');
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return sum(afterName.slice(11, 15).map(Number)) / TICKS_PER_SECOND;
}

/** Proportional set size: a page that several processes share is divided among them. */
export const memoryMegabytes = (pid: number): number => field(read(pid, 'smaps_rollup'), 'Pss') / 1024;

export const residentMegabytes = (pid: number): number => field(read(pid, 'status'), 'VmRSS') / 1024;

export const peakResidentMegabytes = (pid: number): number => field(read(pid, 'status'), 'VmHWM') / 1024;

/** How often the main thread has gone to sleep, which it does once after each wake-up. */
export const wakeUps = (pid: number): number => field(read(pid, 'status'), 'voluntary_ctxt_switches');

/** To files, pipes, sockets and terminals alike. */
export const bytesWritten = (pid: number): number => field(read(pid, 'io'), 'wchar');

export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has just exited.
  }
}
