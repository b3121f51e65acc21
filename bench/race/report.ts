import { availableParallelism, cpus, loadavg, release, totalmem } from 'node:os';
import type { Contestant } from './contestant.ts';
import { type Installation, versionOfNode } from './install.ts';
import { flagsOf, readOptions } from './options.ts';

/** Three significant digits, and every whole one. */
export const figure = (value: number): string =>
  String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export const verdict = (met: boolean): string => (met ? 'yes' : '**no**');

export function printTableRow(cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

/** The conditions of the run, then the head of its Markdown table. */
export function printHeading(
  suite: string,
  agents: { contestant: Contestant; installation: Installation }[],
  columns: string[],
): void {
  const versions = agents.map(({ contestant, installation: { version, node } }) => {
    const runsOnNode = !contestant.release || contestant.minimumNode;
    return `${contestant.label} ${version}${runsOnNode ? ` on Node ${versionOfNode(node)}` : ''}`;
  });
  const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
  const certificates = process.env.NODE_EXTRA_CA_CERTS ? 'set for the bench, but not' : 'not set';
  console.log(`
- Command: \`npm run bench -- ${[suite, ...flagsOf(readOptions())].join(' ')}\`
- Versions: ${versions.join(', ')}
- Hardware: ${hardware}; Linux ${release()} ${process.arch}; load ${loadavg()[0]?.toFixed(1)} at the start
- \`NODE_EXTRA_CA_CERTS\`: ${certificates} for the programs measured
`);
  printTableRow(columns);
  printTableRow(columns.map(() => '---'));
}

/** Any failure fails the run; a missed target does not. */
export function printFailures(failures: string[]): void {
  if (failures.length === 0) return;
  console.log(`\nFailed, and not counted:\n\n${failures.map((line) => `- ${line.replace(/\s+/g, ' ')}`).join('\n')}`);
  process.exitCode = 1;
}
