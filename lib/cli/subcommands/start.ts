import { existsSync, realpathSync, statSync } from 'node:fs';
import { MODES, type Mode } from '../../protocol/modes.ts';
import type { SessionFlags } from '../../protocol/sessions.ts';
import { type Flags, usageProblem } from '../arguments.ts';
import type { Subcommand } from '../subcommand.ts';

/** The longest wait that a timer can hold. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

export const start: Subcommand = {
  name: '',
  summary: 'open the terminal UI, or with -c run one turn',
  options: {
    '-c, --prompt <text>': 'run one headless turn and exit; piped input joins the prompt',
    '--attach <path>': 'with -c: send an image, PDF or text file along; repeatable',
    '--mode <mode>': 'plan, accept or auto',
    '--provider <vendor>': 'vendor, vendor:model or profile for this session',
    '--resume <id>': 'continue a saved session instead of opening a new one',
    '--timeout <seconds>': 'with -c: abort the turn after this long',
    '--approve-none': 'deny every approval instead of prompting',
    '--no-stdin': 'with -c: do not read piped input',
    '--inline': 'keep the transcript in the scrollback (the default)',
    '--fullscreen': 'use the full-screen layout',
  },
  async run(invocation) {
    const { home, workdir, flags } = invocation;
    const prompt = flags.text('prompt');
    if (prompt !== undefined) {
      const { runHeadless } = await import('../headless/run.ts');
      return runHeadless(invocation, () => ({
        ...sessionOptions(flags),
        prompt,
        attachments: flags.paths('attach'),
        timeoutSeconds: timeoutOf(flags),
      }));
    }
    const stray = flags.isOn('json') ? 'json' : ['timeout', 'attach'].find((name) => flags.text(name) !== undefined);
    if (stray) throw usageProblem(`--${stray} needs a prompt. Add -c "…".`);
    if (!existsSync(workdir) || !statSync(workdir).isDirectory()) {
      throw usageProblem(`${workdir} is not a directory. Create it, or choose another with --cwd.`);
    }
    const layout = flags.isOn('inline') ? 'inline' : flags.isOn('fullscreen') ? 'fullscreen' : undefined;
    const { runTui } = await import('../../tui/main.ts');
    return runTui({ ...sessionOptions(flags), home, workdir: realpathSync.native(workdir), layout });
  },
};

function sessionOptions(flags: Flags): SessionFlags {
  return {
    mode: modeOf(flags),
    provider: flags.text('provider'),
    resume: flags.text('resume'),
    mayMove: flags.text('cwd') !== undefined,
    approveNone: flags.isOn('approveNone'),
  };
}

function modeOf(flags: Flags): Mode | undefined {
  const typed = flags.text('mode');
  const mode = MODES.find((candidate) => candidate === typed?.trim().toLowerCase());
  if (typed !== undefined && !mode) throw usageProblem(`There is no mode "${typed}". Use plan, accept or auto.`);
  return mode;
}

function timeoutOf(flags: Flags): number | undefined {
  const typed = flags.text('timeout');
  if (typed === undefined) return undefined;
  const seconds = Number(typed);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw usageProblem(`--timeout takes seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}, not "${typed}".`);
}
