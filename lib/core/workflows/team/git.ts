import { runProgram } from '../../backends/run-program.ts';
import { clip } from '../../tools/bounds.ts';
import { failure, type Run } from '../run.ts';

/** Hooks may run a whole test suite. */
const TIMEOUT_MINUTES = 10;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_CHARS = 600;

/** No settings that leave a process behind, or that resolve or stash anything unseen. */
const SETTINGS = [
  'core.fsmonitor=false',
  'core.quotePath=false',
  'color.ui=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'merge.autoStash=false',
  'rerere.enabled=false',
  'submodule.recurse=false',
];

/** git in one folder of the daemon's machine. When a call ends, so have its processes. */
export class Git {
  private readonly run: Run;
  private readonly folder: string;
  private readonly env: Record<string, string>;
  private readonly stoppable: boolean;

  constructor(run: Run, folder: string, env: Record<string, string> = {}, stoppable = true) {
    this.run = run;
    this.folder = folder;
    this.env = env;
    this.stoppable = stoppable;
  }

  /** For short steps that must not end halfway: they ignore an interrupt, and so run no hooks. */
  get toTheEnd(): Git {
    return new Git(this.run, this.folder, this.env, false);
  }

  /** What it printed, without the last line break. Throws git's own words if it fails. */
  async call(...args: string[]): Promise<string> {
    const { output, problem } = await this.attempt(args);
    if (problem) throw failure(`git ${args[0]} failed: ${problem}`);
    return output;
  }

  /** For questions that git answers by failing. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { output, problem } = await this.attempt(args);
    return problem ? undefined : output;
  }

  async paths(command: string, ...args: string[]): Promise<string[]> {
    return (await this.call(command, '-z', ...args)).split('\0').filter(Boolean);
  }

  async attempt(args: string[]): Promise<{ output: string; problem?: string }> {
    const settings = this.stoppable ? SETTINGS : [...SETTINGS, 'core.hooksPath=/dev/null'];
    const timeout = AbortSignal.timeout(TIMEOUT_MINUTES * 60_000);
    let said = '';
    const result = await runProgram(
      {
        command: ['git', '-C', this.folder, ...settings.flatMap((setting) => ['-c', setting]), ...args],
        env: { GIT_EDITOR: 'true', GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '0', ...this.env },
        maxBytes: MAX_OUTPUT_BYTES,
        onStart: ({ stderr }) =>
          stderr?.on('data', (text) => {
            if (said.length <= MAX_ERROR_CHARS) said += text;
          }),
      },
      this.run.session.env,
      AbortSignal.any(this.stoppable ? [this.run.signal, timeout] : [timeout]),
    ).catch((error) => {
      throw timeout.aborted ? failure(`git ${args[0]} did not end within ${TIMEOUT_MINUTES} minutes.`) : error;
    });
    const words = clip(
      said
        .replace(/^(fatal|error): /gm, '')
        .replace(/\s+/g, ' ')
        .trim(),
      MAX_ERROR_CHARS,
    );
    return {
      output: result.output.toString().replace(/\n$/, ''),
      problem: result.failure && (words || result.failure),
    };
  }
}
