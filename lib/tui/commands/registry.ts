import type { App } from '../app.ts';
import { attachCommand } from '../attachments/attach.ts';
import { voiceCommands } from '../voice/voice.ts';
import type { UiCommand } from './command.ts';
import { copyCommand } from './copy.ts';
import { helpCommand } from './help.ts';
import { modelCommand } from './model.ts';
import { sessionCommands } from './sessions.ts';
import { terminalCommands } from './terminal.ts';

type Listing = Omit<UiCommand, 'run'>;

const uiCommands = (): UiCommand[] => [
  helpCommand,
  modelCommand,
  ...sessionCommands,
  copyCommand,
  attachCommand,
  ...voiceCommands,
  ...terminalCommands,
];

export function findCommand(text: string): { command: UiCommand; argument: string } | undefined {
  const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = uiCommands().find((candidate) => candidate.name === name.toLowerCase());
  return command && !(command.bareOnly && argument) ? { command, argument } : undefined;
}

/** The daemon's commands and the interface's own, by name. */
export async function allCommands({ daemon, state }: App): Promise<Listing[]> {
  const listed = await daemon.call('commands.list', { workdir: state.session.workdir });
  const byName = new Map<string, Listing>([...listed, ...uiCommands()].map((command) => [command.name, command]));
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
