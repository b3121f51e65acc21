import type { ApprovalRequest } from '../../protocol/approvals.ts';
import { escapeControls } from '../../render/sanitize.ts';

/** Shows the whole request on stderr, with the daemon's warning in red above the arguments. */
export function showRequest({ agent, tool, risk, timeoutSec, note, args }: ApprovalRequest): void {
  const red = process.stderr.isTTY && process.stderr.hasColors() ? (text: string) => `\x1b[31m${text}\x1b[39m` : String;
  const lines = [
    `${escapeControls(agent ? `${agent}: ${tool}` : tool)} risk=${risk} timeout=${timeoutSec}s`,
    ...(note ? [red(`  ⚠ ${escapeControls(note)}`)] : []),
    ...Object.entries(args).map(([name, value]) =>
      escapeControls(`  ${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`).replaceAll(
        '\n',
        '\n    ',
      ),
    ),
  ];
  process.stderr.write(`${lines.join('\n')}\n`);
}

/** Lines that arrive this soon were typed before the question could be read. */
const TYPE_AHEAD_MS = 200;

/** Only `y` or `yes` allows. `signal` withdraws the question. */
export function askOnTerminal(signal: AbortSignal): Promise<boolean> {
  const { stdin, stderr } = process;
  return new Promise((resolve) => {
    const finish = (allow: boolean): void => {
      clearTimeout(ready);
      stdin.off('data', answer).off('end', refuse).pause();
      resolve(allow);
    };
    const answer = (line: Buffer): void => finish(/^y(es)?$/i.test(line.toString().trim()));
    const refuse = (): void => finish(false);
    const ready = setTimeout(() => {
      stderr.write('Allow? [y/N] ');
      stdin.on('data', answer);
    }, TYPE_AHEAD_MS);
    if (stdin.readableEnded) refuse();
    else stdin.once('end', refuse).resume();
    signal.addEventListener('abort', refuse);
  });
}
