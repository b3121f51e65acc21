import { EXIT } from '../exit-codes.ts';
import { columns, oneLine } from '../output.ts';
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
  {
    name: 'provider login',
    operands: '<vendor>',
    summary: 'sign in to openai or openrouter with a browser',
    async run({ daemon, operands: [typed = ''] }) {
      const client = await daemon();
      const vendor = typed.trim().toLowerCase();
      const signedIn = await (await import('../setup/login.ts')).signInAlone(client, { vendor, save: true });
      if (!signedIn) return EXIT.interrupted;
      const { account } = signedIn;
      const inUse = (await client.call('provider.list', {})).find((provider) => provider.default)?.vendor === vendor;
      const next = inUse ? '' : ` To make it the default, run: snowpea setup --vendor ${vendor}`;
      const line = `Signed in to ${vendor}${account ? ` as ${account}` : ''}.${next}`;
      return { json: { vendor, account, default: inUse }, prose: () => oneLine(line) };
    },
  },
  {
    name: 'provider logout',
    operands: '<vendor>',
    summary: 'forget a sign-in',
    async run({ daemon, operands: [typed = ''] }) {
      const json = await (await daemon()).call('provider.logout', { vendor: typed });
      const rest = json.revoked ? '' : ' The vendor may still accept the token; revoke it in your account there.';
      const line = json.signedOut ? `Signed out of ${json.vendor}.${rest}` : `You are not signed in to ${json.vendor}.`;
      return { json, prose: () => line };
    },
  },
];
