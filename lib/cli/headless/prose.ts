import type { SessionEvent } from '../../protocol/events.ts';
import { createSanitizer, sanitize } from '../../render/sanitize.ts';
import { oneLine } from '../output.ts';

const MAX_ARGUMENT_CHARS = 120;

/** Prints replies on stdout and one line for each tool call on stderr. */
export function createProsePrinter(): (event: SessionEvent) => void {
  // What has gone into a pipe cannot be taken back, so there a reply waits until no retry can replace it.
  const streams = process.stdout.isTTY;
  let sanitizeChunk = createSanitizer();
  let lineOpen = false;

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
      case 'tool.call': {
        const subject = Object.values(payload.args).find((value) => typeof value === 'string') ?? '';
        process.stderr.write(`${oneLine(`⏺ ${payload.name} ${subject.slice(0, MAX_ARGUMENT_CHARS)}`.trim())}\n`);
        break;
      }
      case 'tool.result':
        if (payload.error) process.stderr.write(`${oneLine(`  ✗ ${payload.name}: ${payload.error.split('\n')[0]}`)}\n`);
        break;
    }
  };
}
