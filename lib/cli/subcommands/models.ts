import type { Profiles } from '../../protocol/providers.ts';
import { columns } from '../output.ts';
import type { Report, Subcommand } from '../subcommand.ts';

function describe({ profiles, agents }: Profiles): string {
  const rows = profiles.map(({ id, provider, model, default: isDefault }) => [
    id,
    model ? `${provider}:${model}` : provider,
    isDefault ? 'default' : '',
  ]);
  const table = columns([['PROFILE', 'MODEL', ''], ...rows]);
  const listing = rows.length > 0 ? table : 'There are no profiles. Add one: snowpea model add NAME VENDOR:MODEL';
  const assigned = Object.entries(agents);
  return assigned.length > 0 ? `${listing}\n\n${columns([['AGENT', 'PROFILE'], ...assigned])}` : listing;
}

const report = (json: Profiles): Report => ({ json, prose: () => describe(json) });

export const modelCommands: Subcommand[] = [
  {
    name: 'model profiles',
    summary: 'list the model profiles, and the agents that use them',
    run: async ({ daemon, workdir }) => report(await (await daemon()).call('model.profiles', { workdir })),
  },
  {
    name: 'model add',
    operands: '<name> <vendor:model>',
    summary: 'add a profile, or point it at another model',
    run: async ({ daemon, operands: [profile = '', ref = ''] }) =>
      report(await (await daemon()).call('model.add', { profile, ref })),
  },
  {
    name: 'model remove',
    operands: '<name>',
    summary: 'remove a profile and its assignments',
    run: async ({ daemon, operands: [profile = ''] }) =>
      report(await (await daemon()).call('model.remove', { profile })),
  },
  {
    name: 'model default',
    operands: '<profile>',
    summary: 'start new sessions with this profile',
    run: async ({ daemon, operands: [profile = ''] }) =>
      report(await (await daemon()).call('model.default', { profile })),
  },
  {
    name: 'model assign',
    operands: '<agent> <profile>',
    summary: 'give an agent a profile; `inherit` takes it back',
    run: async ({ daemon, operands: [agent = '', profile = ''] }) =>
      report(await (await daemon()).call('model.assign', { agent, profile })),
  },
];
