import type { Client } from '../../client/client.ts';
import type { Params } from '../../protocol/api.ts';
import type { McpReport } from '../../protocol/mcp.ts';
import { MCP_ACTIONS, type McpAction } from '../../protocol/mcp-actions.ts';
import { EXIT } from '../exit-codes.ts';
import { columns, oneLine } from '../output.ts';
import type { Attempt } from '../setup/login.ts';
import type { Subcommand } from '../subcommand.ts';

export const mcpCommands: Subcommand[] = Object.entries(MCP_ACTIONS).map(([action, spec]) => ({
  ...spec,
  name: `mcp ${action}`,
  async run({ daemon, workdir, operands, flags }) {
    const request = {
      workdir,
      action: action as McpAction,
      operands,
      global: flags.isOn('global'),
      preset: flags.text('preset'),
      url: flags.text('url'),
      transport: flags.text('transport'),
      header: flags.texts('header'),
      env: flags.texts('env'),
    };
    const client = await daemon();
    const report = await (action === 'login' ? signIn(client, request) : client.call('mcp.run', request));
    if (!report) return EXIT.interrupted;
    const { json, table, lines } = report;
    return { json, prose: () => [...lines.map(oneLine), ...(table ? [columns(table)] : [])].join('\n') };
  },
}));

/** Here rather than in the daemon, so that a user without a browser can paste the answer. Undefined when cancelled. */
async function signIn(client: Client, request: Params<'mcp.run'>): Promise<McpReport | undefined> {
  const [{ runAttempt }, { hasTerminal, withPrompts }] = await Promise.all([
    import('../setup/login.ts'),
    import('../setup/prompts.ts'),
  ]);
  const { json } = await client.call('mcp.run', { ...request, action: 'get' });
  const attempt: Attempt<McpReport> = {
    port: (json as { oauth?: { callbackPort?: number } }).oauth?.callbackPort ?? 0,
    start: async (port) => ({ ...(await client.call('mcp.startLogin', { ...request, port })), paste: 'address' }),
    finish: (answer) => client.call('mcp.finishLogin', { answer }),
  };
  return hasTerminal() ? withPrompts((prompts) => runAttempt(attempt, prompts)) : runAttempt(attempt);
}
