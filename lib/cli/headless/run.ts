import { isatty } from 'node:tty';
import type { Client } from '../../client/client.ts';
import { followTurn } from '../../client/follow-turn.ts';
import type { ApprovalRequest } from '../../protocol/approvals.ts';
import { describeFailure, type Failure } from '../../protocol/errors.ts';
import type { ContextUse, SessionEvent, TurnEnd, Usage } from '../../protocol/events.ts';
import type { SessionFlags } from '../../protocol/sessions.ts';
import { EXIT, EXIT_FOR_ERROR } from '../exit-codes.ts';
import { toJson, warn } from '../output.ts';
import type { Invocation } from '../subcommand.ts';
import { askOnTerminal, showRequest } from './approval.ts';
import { readPipedInput } from './piped-input.ts';
import { createProsePrinter } from './prose.ts';

const INTERRUPT_WAIT_MS = 3000;

export interface HeadlessOptions extends SessionFlags {
  prompt: string;
  attachments: string[];
  timeoutSeconds?: number;
}

/** Runs one turn. With `--json` the last line is always the result, whatever went wrong. */
export async function runHeadless(invocation: Invocation, readOptions: () => HeadlessOptions): Promise<number> {
  const json = invocation.flags.isOn('json');
  const printJson = (record: object): void => void process.stdout.write(`${toJson(record)}\n`);
  let turn: HeadlessTurn | undefined;
  let exitCode: number;
  try {
    turn = new HeadlessTurn(readOptions(), json ? printJson : createProsePrinter());
    exitCode = await Promise.race([turn.run(invocation), turn.giveUpOnDaemon()]);
  } catch (error) {
    const { code, message } = describeFailure(error);
    warn(turn?.sessionId ? `${message} Continue with --resume ${turn.sessionId}.` : message);
    exitCode = EXIT_FOR_ERROR[code];
  }
  const { sessionId = null, usage = { inputTokens: 0, outputTokens: 0 }, context = null } = turn ?? {};
  if (json) printJson({ kind: 'result', exitCode, sessionId, usage, context });
  return exitCode;
}

class HeadlessTurn {
  sessionId: string | null = null;
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  context: ContextUse | null = null;
  private readonly options: HeadlessOptions;
  private readonly print: (event: SessionEvent) => void;
  private lastError: Failure | undefined;
  private denied = false;
  private question: AbortController | undefined;

  constructor(options: HeadlessOptions, print: (event: SessionEvent) => void) {
    this.options = options;
    this.print = print;
  }

  async run({ daemon, workdir, flags }: Invocation): Promise<number> {
    const { prompt: text, attachments, mode, provider, resume, mayMove } = this.options;
    const { timeoutSeconds } = this.options;
    const deadline = timeoutSeconds ? AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000)) : undefined;
    const [client, input] = await Promise.all([daemon(), flags.isOn('stdin') ? readPipedInput(deadline) : undefined]);
    const opened = await client.call('session.open', { workdir, surface: 'headless', mode, provider, resume, mayMove });
    const { sessionId } = opened;
    for (const warning of opened.warnings) warn(warning);
    if (opened.untrusted.length > 0) {
      const files = opened.untrustedFiles.join(', ');
      warn(`Not trusted yet, so inactive: this project's ${files}. Read what it asks for, then run \`snowpea trust\`.`);
    }

    if (deadline?.aborted) return this.exitCode('timeout');
    this.stopOnTimeoutOrSignal(client, sessionId, deadline);
    const reason = await followTurn(client, { sessionId, text, input, attachments }, (event) => {
      this.sessionId = sessionId;
      this.print(event);
      this.react(client, event);
    });
    return this.exitCode(reason);
  }

  /** `--timeout` holds even when the daemon is too stuck to confirm the interrupt. */
  giveUpOnDaemon(): Promise<number> {
    const { timeoutSeconds } = this.options;
    return new Promise((resolve) => {
      if (timeoutSeconds)
        setTimeout(() => resolve(this.exitCode('timeout')), timeoutSeconds * 1000 + INTERRUPT_WAIT_MS);
    });
  }

  private react(client: Client, { kind, payload }: SessionEvent): void {
    switch (kind) {
      case 'usage':
        this.usage.inputTokens += payload.inputTokens;
        this.usage.outputTokens += payload.outputTokens;
        if (payload.costUsd !== undefined) this.usage.costUsd = (this.usage.costUsd ?? 0) + payload.costUsd;
        break;
      case 'context':
        this.context = payload;
        break;
      case 'error':
        this.lastError = payload;
        this.denied ||= EXIT_FOR_ERROR[payload.code] === EXIT.denied;
        if (payload.code !== 'approval_denied') warn(payload.message);
        break;
      case 'notice':
        warn(payload.message);
        break;
      case 'retry':
        warn(
          `${payload.reason} Attempt ${payload.attempt} of ${payload.maxAttempts} in ${Math.ceil(payload.delayMs / 1000)} s.`,
        );
        break;
      case 'approval.requested':
        void this.answer(client, payload);
        break;
      case 'approval.resolved':
        this.question?.abort();
        break;
    }
  }

  private async answer(client: Client, request: ApprovalRequest): Promise<void> {
    showRequest(request);
    const canAsk = !this.options.approveNone && isatty(0) && isatty(2);
    if (!canAsk) {
      const cause = this.options.approveNone ? '--approve-none is set' : 'there is no terminal to ask on';
      warn(`Denied ${request.tool}: ${cause}. An /allow rule or --mode auto lets most calls run unasked.`);
    }
    this.question = new AbortController();
    const allow = canAsk && (await askOnTerminal(this.question.signal));
    // It may have timed out meanwhile, which the daemon reports.
    await client.call('approval.answer', { requestId: request.requestId, allow }).catch(() => {});
  }

  private stopOnTimeoutOrSignal(client: Client, sessionId: string, deadline?: AbortSignal): void {
    const stop = (reason: 'interrupted' | 'timeout'): void => {
      client.call('session.interrupt', { sessionId, reason }).catch(() => {});
    };
    // Once only: a second signal ends the process the usual way.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop('interrupted'));
    deadline?.addEventListener('abort', () => stop('timeout'));
  }

  private exitCode(reason: TurnEnd): number {
    if (reason === 'timeout' || reason === 'interrupted') {
      const cause = reason === 'timeout' ? `Timed out after ${this.options.timeoutSeconds} s` : 'Interrupted';
      warn(`${cause}. ${this.sessionId ? `Continue with --resume ${this.sessionId}` : 'No turn had begun'}.`);
      return EXIT.interrupted;
    }
    if (this.denied) return EXIT.denied;
    return reason === 'complete' ? EXIT.ok : EXIT_FOR_ERROR[this.lastError?.code ?? 'internal'];
  }
}
