import { SnowpeaError } from '../../protocol/errors.ts';
import type { McpReport, McpRequest } from '../../protocol/mcp.ts';
import { MCP_ACTIONS, type McpAction } from '../../protocol/mcp-actions.ts';
import { splitWords } from '../extensions/shell-text.ts';
import { type Command, usageError } from './command.ts';

export const mcpCommand: Command = {
  name: 'mcp',
  usage: `[${Object.keys(MCP_ACTIONS).join('|')}]`,
  summary: 'show and manage MCP servers',
  async run(args, { session: { core, workdir, log }, env, signal }) {
    const request = parse(splitWords(args));
    const { runAction } = await import('../extensions/mcp/actions/run.ts');
    const say = (text: string): void => log.record('message.done', { role: 'system', text });
    return markdown(await runAction(request, { place: { core, workdir, env }, invoked: '/mcp', signal, say }));
  },
};

/** No message here repeats a value, which may be a token. */
function parse([first = 'list', ...words]: string[]): McpRequest {
  const action = first.toLowerCase() as McpAction;
  if (!Object.hasOwn(MCP_ACTIONS, action)) throw usageError(mcpCommand);
  const { operands: wanted = '', options = {} } = MCP_ACTIONS[action];
  const specs = Object.keys(options);
  const usage = [
    'Usage: /mcp',
    action,
    wanted.replace('[...command]', '[-- command…]'),
    ...specs.map((spec) => `[${spec}]`),
  ];
  const misused = new SnowpeaError('invalid_params', usage.filter(Boolean).join(' '));

  const operands: string[] = [];
  const values: Record<string, string[]> = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag, inline] = /^(-[^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === '--') operands.push(...words.splice(0));
    else if (flag === undefined) operands.push(word);
    else {
      const spec = specs.find((candidate) => candidate.split(' ')[0] === flag);
      const value = spec?.includes('<') ? (inline ?? words.shift()) : '';
      if (!spec || value === undefined) throw misused;
      values[flag.slice(2)] = [...(values[flag.slice(2)] ?? []), value];
    }
  }
  const most = wanted.includes('...') ? Number.POSITIVE_INFINITY : wanted ? 1 : 0;
  if (operands.length > most || (wanted.startsWith('<') && operands.length === 0)) throw misused;
  const { global, preset, url, transport, header, env } = values;
  return {
    action,
    operands,
    global: !!global,
    preset: preset?.at(-1),
    url: url?.at(-1),
    transport: transport?.at(-1),
    header,
    env,
  };
}

function markdown({ lines, table }: McpReport): string {
  const literal = (text: string): string =>
    text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>|~&#]|\b_+|_+\b/g, (marks) => marks.replace(/./g, '\\$&'));
  const paragraph = (line: string): string =>
    line
      .split(/(`[^`\n]+`)/)
      .map((part, index) => (index % 2 ? part : literal(part)))
      .join('');
  const [heading, ...rows] = (table ?? []).map((row) => `| ${row.map(literal).join(' | ')} |`);
  const grid = heading ? [heading, `|${' --- |'.repeat(table?.[0]?.length ?? 0)}`, ...rows].join('\n') : '';
  return [lines.map(paragraph).join('  \n'), grid].filter(Boolean).join('\n\n');
}
