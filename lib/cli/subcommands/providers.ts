import { columns } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const providerCommands: Subcommand[] = [
  {
    name: 'provider list',
    summary: 'list the vendors, and which of them are configured',
    async run({ daemon }) {
      const providers = await (await daemon()).call('provider.list', {});
      const rows = providers.map((provider) => [
        provider.vendor,
        provider.default ? 'default' : provider.configured ? 'configured' : '',
        provider.authMethods.join(', '),
        provider.defaultModel ?? '',
        provider.label,
      ]);
      return { json: providers, prose: () => columns([['VENDOR', 'STATE', 'AUTH', 'MODEL', 'NAME'], ...rows]) };
    },
  },
];
