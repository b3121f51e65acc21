// glob and grep against ripgrep alone, and `@` completion, on 100,000 files.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { findFiles } from '../lib/core/tools/file-finder.ts';
import { createWorkbench } from '../test/tools/workbench.ts';

const FILES = 100_000;
const ROUNDS = 7;
const CASES = [
  { tool: 'grep', args: { pattern: 'needle' }, alone: ['-n', 'needle'] },
  { tool: 'grep', args: { pattern: 'export' }, alone: ['-n', 'export'] },
  { tool: 'glob', args: { pattern: '**/*777.ts' }, alone: ['--files', '-g', '**/*777.ts'] },
  { tool: 'glob', args: { pattern: 'pkg7/**/*.ts' }, alone: ['--files', '-g', 'pkg7/**/*.ts'] },
  { tool: 'glob', args: { pattern: '**/*' }, alone: ['--files'] },
];

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

export async function run(): Promise<void> {
  let cleanUp: (() => unknown) | undefined;
  const { call, write, project, context } = createWorkbench({ after: (hook) => (cleanUp = hook as () => unknown) });
  try {
    for (let i = 0; i < FILES; i++) {
      write(
        `pkg${i % 50}/module${(i % 1999) % 40}/file${i}.ts`,
        `export const value${i} = '${i % 997 ? 'hay' : 'needle'}';\n`,
      );
    }
    for (const { tool, args, alone } of CASES) {
      const ours: number[] = [];
      const theirs: number[] = [];
      const options = { cwd: project, maxBuffer: 1e8, env: {} };
      for (let round = 0; round < ROUNDS; round++) {
        theirs.push(await time(() => promisify(execFile)(rgPath, ['--hidden', ...alone, '.'], options)));
        ours.push(
          await time(async () => {
            const { output, error } = await call(tool, args);
            if (!output.startsWith('pkg')) throw new Error(`${tool} found nothing. ${error}`);
          }),
        );
      }
      const [a, b] = [median(ours), median(theirs)];
      console.log(
        `${tool} ${args.pattern}: ${a.toFixed(0)} ms, ripgrep ${b.toFixed(0)} ms, ${(a / b).toFixed(2)}× (target ≤ 1.2×)`,
      );
    }
    const complete = (query: string): Promise<number> => time(() => findFiles(context.backend, project, query, 10));
    const first = await complete('');
    const keys: number[] = [];
    for (const word of ['file4242', 'p7m3f99'])
      for (let i = 1; i <= word.length; i++) keys.push(await complete(word.slice(0, i)));
    console.log(
      `@ completion: first list ${first.toFixed(0)} ms, then ${median(keys).toFixed(1)} ms a key (slowest ${Math.max(...keys).toFixed(1)})`,
    );
  } finally {
    await cleanUp?.();
  }
}
