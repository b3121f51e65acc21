// Text rendering: against other renderers, as input grows, and in a fresh process.
import '../test/support/force-color.ts';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import stringWidth from 'string-width';
import { Bench } from 'tinybench';
import wrapAnsi from 'wrap-ansi';
import { renderMarkdown } from '../lib/render/markdown/stream.ts';
import { style } from '../lib/render/theme.ts';
import { textWidth } from '../lib/render/width.ts';
import { wrap } from '../lib/render/wrap.ts';
import { fence, repeatTo, reply, type Script, sentence, table, tableCells, words } from './render/content.ts';
import { loadPeers, type Renderer } from './render/peers.ts';
import { play, WIDTH } from './render/play.ts';

const snowpea: Renderer = {
  name: 'snowpea',
  width: textWidth,
  wrap: (line) => wrap(line, WIDTH),
  table: (cells) => renderMarkdown(table(cells), WIDTH),
  stream: play,
};
const libraries: Renderer[] = [
  { name: 'string-width', width: stringWidth },
  { name: 'wrap-ansi', wrap: (line) => wrapAnsi(line, WIDTH, { hard: true }) },
];

/** The median milliseconds of `work`, on fresh input each time. */
function time<Input>(make: () => Input, work: (input: Input) => unknown): number {
  let input: Input;
  const bench = new Bench({ time: 150, iterations: 3, warmupTime: 50, warmupIterations: 1, throws: true });
  const beforeEach = (): void => {
    input = make();
  };
  bench.add('', () => void work(input), { beforeEach, async: false });
  const { result } = bench.runSync()[0] ?? {};
  if (result?.state !== 'completed') throw new Error('A benchmark did not complete.');
  return result.latency.p50;
}

function report(name: string, figure: string, target = '', met = true): void {
  console.log(
    `  ${name.padEnd(44)}${figure.padEnd(30)}${target && `target ${target}: ${met ? 'met' : 'MISSED'}`}`.trimEnd(),
  );
}

const ms = (value: number): string => `${value.toFixed(value < 10 ? 3 : 0)} ms`;

function compare(others: Renderer[]): void {
  function race<Input>(
    title: string,
    make: () => Input,
    pick: (renderer: Renderer) => ((input: Input) => unknown) | undefined,
  ): void {
    let ours = 0;
    for (const renderer of [snowpea, ...others]) {
      const work = pick(renderer);
      if (!work) continue;
      const taken = time(make, work);
      const { name, target = 0 } = renderer;
      ours ||= taken;
      if (renderer === snowpea) report(title, ms(taken));
      else
        report(
          `  ${name}`,
          `${ms(taken)}, ${(taken / ours).toFixed(1)}×`,
          target ? `≥ ${target}×` : '',
          taken >= ours * target,
        );
    }
  }
  const styled = (count: number, script: Script): string =>
    `${words(count, script)} ${style.bold(words(2, script))} ${words(count, script)}`;
  for (const script of ['english', 'mixed'] as const) {
    const lines = (): string[] => Array.from({ length: 100 }, () => styled(6, script));
    race(
      `width of 100 styled lines, ${script}`,
      lines,
      ({ width }) => width && ((input) => input.map((line) => width(line))),
    );
    race(
      `wrapping 400 styled words, ${script}`,
      () => styled(200, script),
      (renderer) => renderer.wrap,
    );
  }
  race(
    'a table of 50 rows',
    () => tableCells(50),
    (renderer) => renderer.table,
  );
  race(
    'a 5 KB reply, a frame every 128 characters',
    () => reply(5000),
    ({ stream }) => stream && ((text) => stream(text, 128)),
  );
}

function growth(): void {
  const inputs: [string, number, (size: number) => string][] = [
    ['a 2 MB reply', 2e6, reply],
    ['a 2 MB paragraph', 2e6, (size) => repeatTo(size, () => `${sentence()} `)],
    ['a table of 2,000 rows', 2000, (rows) => table(tableCells(rows))],
    ['a fence of 2,000 lines', 2000, fence],
    ['200 KB of unclosed markup', 2e5, (size) => repeatTo(size, () => `*${words(1)} [${words(1)}](`)],
  ];
  for (const [name, size, make] of inputs) {
    const [tenth = 0, whole = 0] = [make(size / 10), make(size)].map((text) =>
      time(
        () => text,
        (input) => play(input, 1024),
      ),
    );
    report(name, `${ms(whole)}, ${(whole / tenth).toFixed(1)}× a tenth`, '≤ 12×', whole <= 12 * tenth);
  }
}

function cold(): void {
  const script = fileURLToPath(new URL('./render/cold.ts', import.meta.url));
  const cases = [
    ['20 KB of prose, 64 characters a frame', 2e4, 64, 'prose', 50],
    ['20 KB with code and tables, likewise', 2e4, 64, 'rich', 50],
    ['a 200 KB flood of prose', 2e5, 65536, 'prose', 100],
    ['a 200 KB flood with code and tables', 2e5, 65536, 'rich', 100],
  ] as const;
  for (const [name, size, perFrame, kind, target] of cases) {
    const once = (): number =>
      Number(execFileSync(process.execPath, ['--import', 'tsx', script, `${size}`, `${perFrame}`, kind]));
    const median = [once(), once(), once()].sort((a, b) => a - b)[1] as number;
    report(name, `${ms(median)} of CPU`, `≤ ${target} ms`, median <= target);
  }
}

export async function run(): Promise<void> {
  const peers = await loadPeers();
  console.log('Text rendering: median time, and how many times as long each other renderer takes');
  compare([...peers, ...libraries]);
  console.log('Streamed Markdown as it grows');
  growth();
  console.log('A reply in a fresh process, from source and without a code cache');
  cold();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run();
