import { columns } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const catalogCommands: Subcommand[] = [
  {
    name: 'tools list',
    summary: 'list the tools, with category, permission and state',
    async run({ daemon, workdir }) {
      const tools = await (await daemon()).call('tools.list', { workdir });
      const rows = tools.map(({ name, category, permissionTag, state, provider }) => [
        name,
        category,
        permissionTag,
        state,
        provider ?? '',
      ]);
      return { json: tools, prose: () => columns([['NAME', 'CATEGORY', 'PERMISSION', 'STATE', 'PROVIDER'], ...rows]) };
    },
  },
  {
    name: 'commands list',
    summary: 'list the slash commands',
    async run({ daemon, workdir }) {
      const commands = await (await daemon()).call('commands.list', { workdir });
      const rows = commands.map(({ name, argsSchema, summary }) => [`/${name} ${argsSchema}`, summary]);
      return { json: commands, prose: () => columns(rows) };
    },
  },
];
