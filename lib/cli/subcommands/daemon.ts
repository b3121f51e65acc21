import type { Client } from '../../client/client.ts';
import { connectIfRunning } from '../../client/connect.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import { columns } from '../output.ts';
import type { Report, Subcommand } from '../subcommand.ts';

async function statusReport(client: Client): Promise<Report> {
  const status = await client.call('daemon.status', {});
  const uptime = Math.round((Date.now() - Date.parse(status.startedAt)) / 1000);
  const rows = [
    [
      'version',
      `${status.version}${status.restartRequired ? ' (another build; restart it with `snowpea daemon stop`)' : ''}`,
    ],
    ['socket', status.socket],
    ['pid', `${status.pid}`],
    ['uptime', `${Math.floor(uptime / 3600)}h ${Math.floor(uptime / 60) % 60}m ${uptime % 60}s`],
    ...Object.entries(status.counters).map(([name, count]) => [name.replace('_', ' '), `${count}`]),
    ['lifecycle', status.lifecycle.summary],
  ];
  return { json: status, prose: () => columns(rows) };
}

export const daemonCommands: Subcommand[] = [
  {
    name: 'daemon status',
    summary: 'show the running daemon and what keeps it alive',
    async run({ home }) {
      const client = await connectIfRunning(home);
      if (!client)
        throw new SnowpeaError('daemon_unreachable', 'No daemon is running. `snowpea daemon start` starts one.');
      return statusReport(client);
    },
  },
  {
    name: 'daemon start',
    summary: 'start the daemon, unless it is running',
    run: async ({ daemon }) => statusReport(await daemon()),
  },
  {
    name: 'daemon stop',
    summary: 'stop the daemon, interrupting its turns',
    async run({ home }) {
      const client = await connectIfRunning(home);
      // Another client may be stopping it too; either way the channel closes.
      await client?.call('daemon.stop', {}).catch(() => {});
      await client?.closed;
      return {
        json: { stopped: client !== undefined },
        prose: () => (client ? 'Daemon stopped.' : 'No daemon is running.'),
      };
    },
  },
];
