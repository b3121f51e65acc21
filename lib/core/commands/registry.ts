import type { CommandListing } from '../../protocol/catalog.ts';
import { mcpPrompts } from '../extensions/mcp/prompts.ts';
import { listAllTools } from '../tools/catalog.ts';
import { agentCommands } from './agents.ts';
import type { Command, CommandSource, Place, PromptCommand } from './command.ts';
import { contextCommands } from './context.ts';
import { hooksCommand } from './hooks.ts';
import { code, list } from './markdown.ts';
import { mcpCommand } from './mcp.ts';
import { modelCommands } from './model.ts';
import { modeCommands } from './modes.ts';
import { permissionCommands } from './permissions.ts';
import { sessionCommands } from './sessions.ts';
import { learnCommand, skillCommands } from './skills.ts';
import { workflowCommands } from './workflows.ts';

const commands: (Command | PromptCommand)[] = [
  {
    name: 'help',
    summary: 'list every available command',
    run: (_args, { session }) =>
      list(
        listCommands(session).map(
          ({ name, argsSchema, summary }) => `${code(`/${name} ${argsSchema}`.trim())}: ${summary}`,
        ),
      ),
  },
  {
    name: 'tools',
    summary: 'list registered tools with category, permission and state',
    run: async (_args, { session }) =>
      list(
        (await listAllTools(session)).map(
          (tool) => `${code(tool.name)}: ${tool.category}, ${tool.permissionTag}, ${tool.state}`,
        ),
      ),
  },
  ...agentCommands,
  ...contextCommands,
  mcpCommand,
  ...modeCommands,
  ...modelCommands,
  ...permissionCommands,
  ...sessionCommands,
  ...workflowCommands,
  learnCommand,
  hooksCommand,
];

/** Where two offer the same name, the earlier wins; a built-in command wins over all. */
const sources: CommandSource[] = [
  skillCommands((name) => commands.some((command) => command.name === name.toLowerCase())),
  mcpPrompts,
];

export function listCommands(place: Place): CommandListing[] {
  const listings = new Map<string, CommandListing>();
  const all = [...commands, ...sources.flatMap((source) => source.list(place))];
  for (const { name, summary, usage = '', source = 'builtin' } of all) {
    if (!listings.has(name.toLowerCase()))
      listings.set(name.toLowerCase(), { name, summary, argsSchema: usage, source });
  }
  return [...listings.values()];
}

export function findCommand(typedName: string, place: Place): Command | PromptCommand | undefined {
  const wanted = typedName.toLowerCase();
  const isWanted = ({ name }: { name: string }): boolean => name.toLowerCase() === wanted;
  let found: Command | PromptCommand | undefined = commands.find(isWanted);
  for (const source of sources) found ??= source.list(place).find(isWanted) ?? source.find?.(typedName, place);
  return found;
}
