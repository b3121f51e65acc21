import { usageProblem } from '../arguments.ts';
import { columns, oneLine } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const setupCommands: Subcommand[] = [
  {
    name: 'setup',
    summary: 'save a vendor, key and model as the default',
    options: {
      '--vendor <id>': 'a vendor from `snowpea provider list`',
      '--key <key>': 'its API key',
      '--model <id>': 'the model; required for local',
      '--base-url <url>': 'another address for its API',
    },
    async run({ daemon, flags }) {
      const vendor = flags.text('vendor');
      if (!vendor)
        throw usageProblem(
          'Name a vendor, as in `snowpea setup --vendor anthropic --key …`, or run `snowpea` to be asked.',
        );
      const params = { vendor, key: flags.text('key'), model: flags.text('model'), baseUrl: flags.text('baseUrl') };
      const saved = await (await daemon()).call('provider.setup', params);
      return {
        json: saved,
        prose: () => oneLine(`Default model: ${saved.vendor}/${saved.model}. Saved to ${saved.path}.`),
      };
    },
  },
  {
    name: 'provider list',
    summary: 'list the vendors, and which of them are configured',
    async run({ daemon }) {
      const providers = await (await daemon()).call('provider.list', {});
      const rows = providers.map((provider) => [
        provider.vendor,
        provider.default ? 'default' : provider.configured ? 'configured' : '',
        provider.defaultModel ?? '',
        provider.label,
      ]);
      return { json: providers, prose: () => columns([['VENDOR', 'STATE', 'MODEL', 'NAME'], ...rows]) };
    },
  },
];
