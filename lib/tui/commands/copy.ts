import { plural } from '../../protocol/plural.ts';
import { sanitize } from '../../render/sanitize.ts';
import type { App } from '../app.ts';
import { noteBlock } from '../transcript/blocks.ts';
import type { UiCommand } from './command.ts';

/** For terminals that ignore a program's request to set the clipboard. */
function clipboardProgram(): string[] | undefined {
  const { TMUX, SSH_CONNECTION, WAYLAND_DISPLAY, DISPLAY } = process.env;
  const programs: [applies: unknown, command: string[]][] = [
    [TMUX, ['tmux', 'load-buffer', '-w', '-']],
    [process.platform === 'darwin' && !SSH_CONNECTION, ['pbcopy']],
    [WAYLAND_DISPLAY, ['wl-copy']],
    [DISPLAY, ['xclip', '-selection', 'clipboard']],
  ];
  return programs.find(([applies]) => applies)?.[1];
}

async function copyLastReply({ state: { transcript }, display }: App): Promise<void> {
  const text = sanitize(transcript.lastReply).trim();
  if (!text) return transcript.add(noteBlock('There is no reply to copy yet'));
  display.terminal.copy(text);
  const [program, ...args] = clipboardProgram() ?? [];
  if (program) {
    const child = (await import('node:child_process')).spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'] });
    // Without the program, the terminal has still been asked.
    for (const emitter of [child, child.stdin]) emitter.on('error', () => {});
    child.stdin.end(text);
  }
  transcript.add(noteBlock(`Sent the last reply to the clipboard (${plural(text.split('\n').length, 'line')})`));
}

export const copyCommand: UiCommand = {
  name: 'copy',
  argsSchema: '',
  summary: 'copy the last reply as Markdown',
  run: copyLastReply,
};
