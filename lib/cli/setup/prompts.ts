import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { type Style, style } from '../../render/theme.ts';
import { oneLine } from '../output.ts';
import { hang } from './text.ts';

export interface Choice<Value> {
  label: string;
  detail?: string;
  value: Value;
  /** What Enter picks. Without one, the first choice. */
  preferred?: boolean;
}

/** Questions go to stderr, so that stdout holds only the result. */
const screen = process.stderr;

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && screen.isTTY);

/** Line prompts. The keyboard stays raw between questions, so a key pasted too early is neither shown nor used. */
export class Prompts {
  /** Resolves on Ctrl+C or Ctrl+D. An open question then never settles. */
  readonly cancelled: Promise<void>;
  private readonly reader: Interface;
  private echo = false;

  constructor() {
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.echo) screen.write(chunk);
        done();
      },
    });
    Object.defineProperty(output, 'columns', { get: () => screen.columns });
    this.reader = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
    // After Ctrl+Z and `fg`, readline stays paused.
    this.reader.on('SIGCONT', () => this.reader.resume());
    this.cancelled = new Promise((resolve) => this.reader.once('close', resolve));
  }

  close(): void {
    this.reader.close();
  }

  heading(text: string): void {
    screen.write('\n');
    this.print('', text, style.bold);
  }

  /** Explanatory text, wrapped to the terminal. */
  say(text: string): void {
    this.print('', text, style.dim);
  }

  success(text: string): void {
    this.print(style.success('✓ '), text);
  }

  problem(text: string): void {
    this.print(style.danger('✗ '), text);
  }

  /** Asks until there is an answer. With `fallback`, which may be empty, Enter alone gives that. */
  async text(question: string, fallback?: string): Promise<string> {
    for (;;) {
      const answer = (await this.line(`${question}${fallback ? ` [${oneLine(fallback)}]` : ''}: `, true)) || fallback;
      if (answer !== undefined) return answer;
    }
  }

  /** Shows nothing of what is typed, and may return an empty text. */
  async secret(question: string, signal?: AbortSignal): Promise<string> {
    const answer = await this.line(`${question} (hidden): `, false, signal);
    screen.write(`${answer ? style.dim(`${answer.length} characters`) : ''}\n`);
    return answer;
  }

  async confirm(question: string, fallback: boolean): Promise<boolean> {
    for (;;) {
      const answer = await this.line(`${question} [${fallback ? 'Y/n' : 'y/N'}]: `, true);
      if (/^(y|yes|n|no|)$/i.test(answer)) return answer ? /^y/i.test(answer) : fallback;
    }
  }

  /** A numbered list. The answer is a number, or enough of a label to tell it from the others. */
  async choose<Value>(title: string, choices: Choice<Value>[]): Promise<Value> {
    this.heading(title);
    const digits = String(choices.length).length;
    for (const [index, { label, detail }] of choices.entries()) {
      const text = oneLine(label) + (detail ? `  ${style.dim(oneLine(detail))}` : '');
      screen.write(`${hang(screen, `  ${style.accent(String(index + 1).padStart(digits))}  `, digits + 4, text)}\n`);
    }
    const preferred = String(choices.findIndex((choice) => choice.preferred) + 1 || 1);
    for (;;) {
      const choice = match(choices, (await this.text('Choice', preferred)).normalize('NFKC').toLowerCase());
      if (choice) return choice.value;
      this.problem(`Type a number from 1 to ${choices.length}.`);
    }
  }

  private print(mark: string, text: string, paint: Style = String): void {
    screen.write(`${hang(screen, mark, mark ? 2 : 0, paint(oneLine(text)))}\n`);
  }

  private line(prompt: string, visible: boolean, signal?: AbortSignal): Promise<string> {
    // Ends, unseen, whatever was typed while nothing was asked. The pair is one CRLF.
    for (const name of ['return', 'enter']) this.reader.write(null, { name });
    this.echo = visible;
    if (!visible) screen.write(prompt);
    return new Promise((resolve) => {
      const finish = (answer: string): void => {
        this.echo = false;
        resolve(answer.trim());
      };
      signal?.addEventListener('abort', () => finish(''), { once: true });
      this.reader.question(prompt, { signal }, finish);
    });
  }
}

function match<Value>(choices: Choice<Value>[], answer: string): Choice<Value> | undefined {
  if (/^\d+\.?$/.test(answer)) return choices[Number.parseInt(answer, 10) - 1];
  const starting = choices.filter(({ label }) => label.toLowerCase().startsWith(answer));
  return starting.length === 1 ? starting[0] : starting.find(({ label }) => label.toLowerCase() === answer);
}

/** Undefined when the user cancels. The terminal is restored either way. */
export async function withPrompts<Value>(run: (prompts: Prompts) => Promise<Value>): Promise<Value | undefined> {
  const prompts = new Prompts();
  try {
    const outcome = await Promise.race([run(prompts).then((value) => ({ value })), prompts.cancelled]);
    if (!outcome) screen.write('\nCancelled. Nothing was changed.\n');
    return outcome ? outcome.value : undefined;
  } finally {
    prompts.close();
  }
}
