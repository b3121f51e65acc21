import { columns, oneLine } from '../output.ts';
import type { Report, Subcommand } from '../subcommand.ts';

const told = (result: { message: string }): Report => ({ json: result, prose: () => oneLine(result.message) });

export const teamCommands: Subcommand[] = [
  {
    name: 'team list',
    summary: "list the project's teams and your own",
    async run({ daemon, workdir }) {
      const teams = (await (await daemon()).call('agents.list', { workdir })).filter((row) => row.kind === 'team');
      const rows = teams.map(({ name, source, active, description }) => [
        name,
        source,
        active ? 'active' : '',
        description,
      ]);
      const none = 'There is no team yet. Make one: snowpea team create NAME AGENT…';
      return {
        json: teams,
        prose: () => (rows.length > 0 ? columns([['NAME', 'SOURCE', 'STATE', 'MEMBERS'], ...rows]) : none),
      };
    },
  },
  {
    name: 'team create',
    operands: '<name> <...agents>',
    summary: 'create a project team from existing agents, and activate it',
    run: async ({ daemon, workdir, operands: [name = '', ...members] }) =>
      told(await (await daemon()).call('teams.create', { workdir, name, members })),
  },
  {
    name: 'team use',
    operands: '<name>',
    summary: 'activate a team in this project; "none" allows every agent',
    run: async ({ daemon, workdir, operands: [name = ''] }) =>
      told(await (await daemon()).call('teams.use', { workdir, name })),
  },
  {
    name: 'team delete',
    operands: '<name>',
    summary: 'delete a project team',
    run: async ({ daemon, workdir, operands: [name = ''] }) =>
      told(await (await daemon()).call('teams.delete', { workdir, name })),
  },
];
