import { describeFailure, type ErrorCode } from '../protocol/errors.ts';
import { homeFromArguments } from '../protocol/home.ts';
import type { SessionFlags } from '../protocol/sessions.ts';
import { sanitize } from '../render/sanitize.ts';
import { style } from '../render/theme.ts';
import { App } from './app.ts';
import { suspend } from './job-control.ts';
import { bannerTop } from './views/banner.ts';

export interface TuiOptions extends SessionFlags {
  home: string;
  /** Absolute, with links resolved. */
  workdir: string;
  /** From `--inline` or `--fullscreen`. */
  layout?: 'inline' | 'fullscreen';
}

const FAILURE_CODES: Partial<Record<ErrorCode, number>> = { internal: 1, daemon_unreachable: 3 };
const USAGE_CODE = 2;
/** A daemon that does not answer must not keep the user from leaving. */
const INTERRUPT_WAIT_MS = 1000;

function unusableTerminal(): string | undefined {
  if (!process.stdin.isTTY) return 'Input is not a terminal';
  if (!process.stdout.isTTY) return 'Output is not a terminal';
  return process.env.TERM === 'dumb' ? 'This terminal cannot move its cursor (TERM=dumb)' : undefined;
}

function resumeHint({ options: { home }, state: { session } }: App): string {
  const homeFlag = home === homeFromArguments([], process.env) ? '' : ` --home '${home.replaceAll("'", "'\\''")}'`;
  return `\n${style.dim('Resume with:')} ${sanitize(`snowpea --resume ${session.sessionId}${homeFlag}`)}\n`;
}

/** Runs the terminal UI until the user leaves, and returns the exit code. */
export function runTui(options: TuiOptions): Promise<number> {
  const problem = unusableTerminal();
  if (problem) {
    process.stderr.write(`snowpea: ${problem}. Run a prompt without the interface: snowpea -c "your prompt"\n`);
    return Promise.resolve(USAGE_CODE);
  }

  return new Promise((resolve) => {
    let closed = false;

    /** Restores the terminal. What was typed but not sent goes into the history. */
    function close(): void {
      if (closed) return;
      closed = true;
      for (const text of [app.history.setAside, app.state.draft.fullText]) app.history.add(text);
      app.display.close();
      if (app.state.session.saved) process.stdout.write(resumeHint(app));
    }

    function fail(error: unknown): void {
      const { code, message } = describeFailure(error);
      try {
        close();
      } finally {
        process.stderr.write(`snowpea: ${sanitize(message)}\n`);
        resolve(FAILURE_CODES[code] ?? USAGE_CODE);
      }
    }

    function quit(): void {
      close();
      setTimeout(resolve, INTERRUPT_WAIT_MS, 0);
      const leave = (): void => resolve(0);
      app.conversation.interrupt().then(leave, leave);
    }

    /** The turn goes on in the daemon, for the user to come back to. */
    const detach = (code: number) => (): void => {
      resolve(code);
      close();
    };

    const app = new App(options, quit);
    app.state.transcript.add(bannerTop);
    process.on('uncaughtException', fail);
    app.display.open();
    process.on('SIGTERM', detach(143)).on('SIGHUP', detach(129));
    for (const stream of [process.stdin, process.stdout]) stream.on('error', detach(129));
    process.stdin.on('end', detach(129));
    // In an external editor, Ctrl+C reaches this process too.
    process.on('SIGINT', () => app.display.terminal.held && quit());
    process.on('SIGTSTP', () => app.attempt(suspend(app.display)));
    app.conversation.start().then(() => app.display.changed(), fail);
  });
}
