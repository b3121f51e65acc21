import type { Payloads } from '../../protocol/events.ts';
import { mainArgument } from '../../protocol/main-argument.ts';
import { plural } from '../../protocol/plural.ts';
import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';
import { hardWrap } from '../../render/wrap.ts';
import { between, hanging, linesOf, oneLine } from '../views/format.ts';
import { memo } from '../views/memo.ts';
import { type Block, CARD_ROWS, type Detail, moreLines } from './blocks.ts';

export type ToolResult = Payloads['tool.result'];
export type ToolCall = Payloads['tool.call'] & {
  /** The user typed it after `!`, so its output is what they are waiting for. */
  typed?: boolean;
  /** A diff already tells what it did. */
  diffShown?: boolean;
  tail?: string;
};

/** How one call and several calls of a tool are told. Any other tool is "Called". */
const PHRASES: Record<string, [one: string, many: string]> = {
  read_file: ['Read', 'Read # files'],
  list_dir: ['Listed', 'Listed # folders'],
  glob: ['Found files', 'Ran # file searches'],
  grep: ['Searched for', 'Ran # searches'],
  skill: ['Loaded the skill', 'Loaded # skills'],
  shell: ['Ran', 'Ran # shell commands'],
};
/** Their success shows already: as the agent's last line, and as the checklist. */
const TOLD_ELSEWHERE = ['delegate_task', 'todo'];
const TAIL_ROWS = 5;
const DONE = `${style.accent('⏺')} `;

export function callArgument({ args }: ToolCall): string {
  return oneLine(mainArgument(args) ?? '');
}

const callTitle = (call: ToolCall): string => `${oneLine(call.name)} ${callArgument(call)}`.trim();
const outputRows = (text: string, width: number, indent: string): string[] =>
  hanging(indent, linesOf(text), width, hardWrap);

function countLines(text: string): number {
  let count = text && !text.endsWith('\n') ? 1 : 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function callDetail(call: ToolCall, { output, error }: ToolResult): Detail {
  const text = [error, output].filter(Boolean).join('\n') || '(no output)';
  return { title: callTitle(call), body: (width) => outputRows(text, width, '') };
}

/** What the user told the model stays readable, as their prompts do. */
export function answerCard(call: ToolCall, { output }: ToolResult): Block {
  return (width) => [...hanging(DONE, [callArgument(call)], width), ...hanging('  ', linesOf(output), width)];
}

/** A successful call on a line of its own. */
export function callLine(call: ToolCall, { output }: ToolResult): Block {
  const main = mainArgument(call.args);
  const name = main && Object.keys(call.args).find((key) => call.args[key] === main);
  const title = oneLine(call.name) + (name ? ` ${oneLine(name)}=${callArgument(call)}` : '');
  const size = style.dim(` (${plural(countLines(output), 'line')})`);
  return (width) => [between(`${style.success('✓')} `, title, size, width)];
}

/** A failure shows the end of its output, where programs say what went wrong. */
export function resultCard(call: ToolCall, { ok, output, error }: ToolResult): Block {
  const title = call.typed ? [] : [`${style.danger('✗')} ${style.bold(callTitle(call))}`];
  const maxRows = call.typed ? Number.POSITIVE_INFINITY : CARD_ROWS;
  return (width) => {
    const reason = hanging('  ', linesOf(ok ? '' : (error ?? '')), width).map((row) => style.danger(row));
    const rows = outputRows(output, width, '  ');
    const hidden = Math.max(0, reason.length - maxRows) + Math.max(0, rows.length - maxRows);
    return [
      ...title.map((row) => truncate(row, width)),
      ...reason.slice(0, maxRows),
      ...(hidden > 0 ? [moreLines(hidden, width, '  ')] : []),
      ...rows.slice(-maxRows),
    ];
  };
}

interface Tally {
  name: string;
  /** Of the first call; it is shown while that is the only one. */
  argument: string;
  calls: number;
  lines: number;
}

function tallyRows(tallies: Tally[], width: number): string[] {
  return tallies.map(({ name, argument, calls, lines }) => {
    const [one, many] = PHRASES[name] ?? [`Called ${oneLine(name)}`, `Called ${oneLine(name)} # times`];
    const phrase = calls === 1 ? `${one} ${argument}`.trimEnd() : many.replace('#', String(calls));
    return between(DONE, phrase, style.dim(` (${plural(lines, 'line')})`), width);
  });
}

const liveRows = memo((tallies: Tally[], tail: string, width: number): string[] => [
  ...tallyRows(tallies, width),
  ...linesOf(tail)
    .slice(-TAIL_ROWS)
    .map((line) => style.dim(truncate(`  │ ${line}`, width))),
]);

/** The calls that are running, and the unbroken run of successful ones before them. */
export class ToolCalls {
  readonly running = new Map<string, ToolCall>();
  private tallies: Tally[] = [];

  get current(): ToolCall | undefined {
    return this.running.values().next().value;
  }

  fold(call: ToolCall, output: string): void {
    const { name } = call;
    if (TOLD_ELSEWHERE.includes(name)) return;
    const known = this.tallies.find((tally) => tally.name === name);
    const tally = known ?? { name, argument: callArgument(call), calls: 0, lines: 0 };
    tally.calls++;
    tally.lines += countLines(output);
    this.tallies = known ? [...this.tallies] : [...this.tallies, tally];
  }

  /** Ends the run, if there is one, as one line for each tool. */
  takeRun(): Block | undefined {
    const { tallies } = this;
    if (tallies.length === 0) return undefined;
    this.tallies = [];
    return (width) => tallyRows(tallies, width);
  }

  rows(width: number): string[] {
    let tail = '';
    for (const call of this.running.values()) tail = call.tail ?? tail;
    return liveRows(this.tallies, tail, width);
  }
}
