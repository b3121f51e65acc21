import { MODES, type Mode } from '../../protocol/modes.ts';
import type { Session } from '../session/session.ts';
import { type Command, usageError } from './command.ts';
import { code } from './markdown.ts';

const MEANINGS: Record<Mode, string> = {
  plan: 'reads only; nothing is written or run',
  accept: 'edits the project freely, asks before commands',
  auto: 'edits and runs commands without asking',
};

function switchTo(mode: Mode, session: Session): string {
  session.setMode(mode);
  return `Mode: ${mode} (${MEANINGS[mode]}).`;
}

const mode: Command = {
  name: 'mode',
  usage: '[plan|accept|auto|save|show]',
  summary: 'show, switch, or save the project default',
  async run(args, { session }) {
    const word = args.toLowerCase() || 'show';
    if (word === 'save') {
      await session.core.settings.updateProject(session.workdir, (stored) => {
        stored.defaultMode = session.mode;
      });
      return `New sessions in ${code(session.workdir)} now start in ${session.mode} mode.`;
    }
    const chosen = word === 'show' ? session.mode : MODES.find((candidate) => candidate === word);
    if (!chosen) throw usageError(mode);
    return switchTo(chosen, session);
  },
};

function shortcut(name: Mode): Command {
  const command: Command = {
    name,
    summary: `switch to ${name} mode: ${MEANINGS[name]}`,
    run(args, { session }) {
      // Text after the command would otherwise be lost without a word.
      if (args) throw usageError(command);
      return switchTo(name, session);
    },
  };
  return command;
}

export const modeCommands: Command[] = [shortcut('plan'), shortcut('accept'), shortcut('auto'), mode];
