import { MCP_ACTIONS, type McpAction } from '../../protocol/mcp-actions.ts';
import { columns, oneLine } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const mcpCommands: Subcommand[] = Object.entries(MCP_ACTIONS).map(([action, spec]) => ({
  ...spec,
  name: `mcp ${action}`,
  async run({ daemon, workdir, operands, flags }) {
    const { json, table, lines } = await (await daemon()).call('mcp.run', {
      workdir,
      action: action as McpAction,
      operands,
      global: flags.isOn('global'),
      preset: flags.text('preset'),
      url: flags.text('url'),
      transport: flags.text('transport'),
      header: flags.texts('header'),
      env: flags.texts('env'),
    });
    return { json, prose: () => [...lines.map(oneLine), ...(table ? [columns(table)] : [])].join('\n') };
  },
}));
