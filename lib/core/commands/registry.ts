import type { CommandListing } from '../../protocol/catalog.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import { listTools } from '../tools/catalog.ts';
import type { Command } from './command.ts';
import { contextCommands } from './context.ts';
import { code, list } from './markdown.ts';
import { modelCommands } from './model.ts';
import { modeCommands } from './modes.ts';
import { permissionCommands } from './permissions.ts';
import { sessionCommands } from './sessions.ts';

const commands: Command[] = [
  {
    name: 'help',
    summary: 'list every available command',
    run: () =>
      list(
        listCommands().map(({ name, argsSchema, summary }) => `${code(`/${name} ${argsSchema}`.trim())}: ${summary}`),
      ),
  },
  {
    name: 'tools',
    summary: 'list registered tools with category, permission and state',
    run: (_args, { session }) =>
      list(
        listTools(session.settings()).map(
          (tool) => `${code(tool.name)}: ${tool.category}, ${tool.permissionTag}, ${tool.state}`,
        ),
      ),
  },
  ...contextCommands,
  ...modeCommands,
  ...modelCommands,
  ...permissionCommands,
  ...sessionCommands,
];

export function listCommands(): CommandListing[] {
  return commands.map(({ name, summary, usage = '' }) => ({ name, summary, argsSchema: usage, source: 'builtin' }));
}

export function findCommand(typedName: string): Command {
  const command = commands.find(({ name }) => name === typedName.toLowerCase());
  if (command) return command;
  throw new SnowpeaError('not_found', `There is no command /${typedName}. /help lists them.`);
}
