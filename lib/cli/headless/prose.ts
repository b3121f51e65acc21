import type { SessionEvent } from '../../protocol/events.ts';
import { callSubject } from '../../protocol/main-argument.ts';
import { createSanitizer, sanitize } from '../../render/sanitize.ts';
import { oneLine } from '../output.ts';

const MAX_ARGUMENT_CHARS = 120;

/** Prints replies on stdout and one line for each tool call, and for each agent's start and end, on stderr. */
export function createProsePrinter(): (event: SessionEvent) => void {
  // What has gone into a pipe cannot be taken back, so there a reply waits until no retry can replace it.
  const streams = process.stdout.isTTY;
  let sanitizeChunk = createSanitizer();
  let lineOpen = false;

  /** The tasks of the agents that have not started yet. */
  const queued = new Map<string, string>();

  const agentLine = (line: string, detail: string): void => {
    const first = detail.trim().split('\n', 1)[0]?.slice(0, MAX_ARGUMENT_CHARS);
    process.stderr.write(`${oneLine(first ? `${line}: ${first}` : line)}\n`);
  };
  const write = (text: string): void => {
    if (!text) return;
    process.stdout.write(text);
    lineOpen = !text.endsWith('\n');
  };
  const endReply = (): void => {
    if (lineOpen) write('\n');
    sanitizeChunk = createSanitizer();
  };

  return ({ kind, payload }) => {
    switch (kind) {
      case 'message.delta':
        if (streams) write(sanitizeChunk(payload.text));
        break;
      case 'message.done':
        if (!streams || payload.role === 'system') write(sanitize(payload.text));
        endReply();
        break;
      case 'message.reset':
        endReply();
        break;
      case 'compaction':
        (payload.auto ? process.stderr : process.stdout).write(
          `compacted (${payload.before} → ${payload.after} tokens)\n`,
        );
        break;
      case 'subagent.spawn':
        queued.set(payload.agentId, payload.task);
        break;
      case 'subagent.update': {
        const task = queued.get(payload.agentId);
        if (task === undefined || payload.status !== 'running') break;
        queued.delete(payload.agentId);
        agentLine(`● ${payload.name} started`, task);
        break;
      }
      case 'subagent.done':
        agentLine(
          payload.ok ? `✓ ${payload.name} finished` : `✗ ${payload.name} failed`,
          payload.ok ? '' : payload.summary,
        );
        break;
      case 'tool.call': {
        if (payload.name === 'delegate_task') break;
        const subject = callSubject(payload.args);
        process.stderr.write(`${oneLine(`⏺ ${payload.name} ${subject.slice(0, MAX_ARGUMENT_CHARS)}`.trim())}\n`);
        break;
      }
      case 'tool.result':
        if (payload.error) process.stderr.write(`${oneLine(`  ✗ ${payload.name}: ${payload.error.split('\n')[0]}`)}\n`);
        break;
    }
  };
}
