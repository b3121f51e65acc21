import { columns } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

const MAX_DETAIL_CHARS = 100;

export const agents: Subcommand = {
  name: 'agents',
  summary: 'list the agent definitions, the agents at work, and the teams',
  async run({ daemon, workdir }) {
    const listed = await (await daemon()).call('agents.list', { workdir });
    const rows = listed.map((row) => {
      const state = row.kind === 'subagent' ? row.status : row.kind === 'team' && row.active && 'active';
      const detail = row.kind === 'subagent' ? row.task : row.description;
      const shown = detail.length > MAX_DETAIL_CHARS ? `${detail.slice(0, MAX_DETAIL_CHARS).toWellFormed()}…` : detail;
      return [row.name, state ? `${row.kind} (${state})` : row.kind, row.source, shown];
    });
    return { json: listed, prose: () => columns([['NAME', 'KIND', 'SOURCE', 'DESCRIPTION'], ...rows]) };
  },
};
