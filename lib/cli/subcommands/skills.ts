import type { InstalledPlugin, SkillListing } from '../../protocol/skills.ts';
import { EXIT } from '../exit-codes.ts';
import { columns, oneLine, warn } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

const SUMMARY_CHARS = 100;

const brief = ({ summary }: SkillListing): string =>
  summary.length > SUMMARY_CHARS ? `${summary.slice(0, SUMMARY_CHARS).toWellFormed()}…` : summary;

function warnOf<Result extends { warnings: string[] }>(result: Result): Result {
  for (const warning of result.warnings) warn(warning);
  return result;
}

function describeInstall(plugin: InstalledPlugin): string {
  const { name, version, installSpec, replaced, skills, commands, agents, hooks, servers } = plugin;
  const named = (label: string, names: string[]): string[] =>
    names.length > 0 ? [`  ${label}: ${names.join(', ')}`] : [];
  const listed = (label: string, lines: string[]): string[] =>
    lines.length > 0 ? [`  ${label}:`, ...lines.map((line) => `    ${line}`)] : [];
  return [
    `${replaced ? 'Updated' : 'Installed'} ${name}${version ? ` ${version}` : ''} from ${installSpec}`,
    ...named('Skills', skills),
    ...named('Commands', commands),
    ...named('Agents', agents),
    ...listed('Hooks, which run unasked', hooks),
    ...listed('MCP servers', servers),
    ...(hooks.length + servers.length === 0 ? ['  No hooks and no MCP servers.'] : []),
  ]
    .map(oneLine)
    .join('\n');
}

export const skillCommands: Subcommand[] = [
  {
    name: 'skill list',
    summary: 'list the plugins, skills, commands and agent definitions',
    async run({ daemon, workdir }) {
      const { skills } = warnOf(await (await daemon()).call('skill.list', { workdir }));
      const rows = skills.map((skill) => [skill.name, skill.kind, skill.source, brief(skill)]);
      return { json: skills, prose: () => columns([['NAME', 'KIND', 'SOURCE', 'SUMMARY'], ...rows]) };
    },
  },
  {
    name: 'skill search',
    operands: '[...words]',
    summary: 'search the marketplaces and what is installed',
    async run({ daemon, workdir, operands }) {
      const { skills } = warnOf(await (await daemon()).call('skill.search', { workdir, query: operands.join(' ') }));
      const rows = skills.map((skill) => [skill.id, skill.kind, skill.installed ? 'installed' : '', brief(skill)]);
      return { json: skills, prose: () => columns(rows) || 'Nothing matches.' };
    },
  },
  {
    name: 'skill install',
    operands: '<source>',
    summary: 'install or update a plugin from a marketplace, a git URL or a path',
    async run({ daemon, workdir, operands: [source = ''] }) {
      const plugin = warnOf(await (await daemon()).call('skill.install', { workdir, source }));
      return { json: plugin, prose: () => describeInstall(plugin) };
    },
  },
  {
    name: 'skill remove',
    operands: '<plugin>',
    summary: 'remove an installed plugin',
    async run({ daemon, operands: [name = ''] }) {
      await (await daemon()).call('skill.remove', { name });
      return { json: { removed: name }, prose: () => `Removed ${oneLine(name)}.` };
    },
  },
  {
    name: 'skill marketplace list',
    summary: 'list the marketplaces',
    async run({ daemon, workdir }) {
      const marketplaces = await (await daemon()).call('marketplace.list', { workdir });
      const rows = marketplaces.map((entry) => [entry.name, entry.default ? 'default' : '', entry.source]);
      return { json: marketplaces, prose: () => columns(rows) || 'There are none.' };
    },
  },
  {
    name: 'skill marketplace add',
    operands: '<source>',
    summary: "add a marketplace by git URL, path or GitHub's owner/repo",
    async run({ daemon, workdir, operands: [source = ''] }) {
      const { name, plugins } = warnOf(await (await daemon()).call('marketplace.add', { workdir, source }));
      const lines = [`Added the marketplace ${name}, which offers:`, ...plugins.map((spec) => `  ${spec}`)];
      return { json: { name, plugins }, prose: () => lines.map(oneLine).join('\n') };
    },
  },
  {
    name: 'skill marketplace update',
    summary: 'fetch the marketplaces again',
    async run({ daemon, workdir }) {
      const { updated, warnings } = warnOf(await (await daemon()).call('marketplace.update', { workdir }));
      const exitCode = warnings.length > 0 ? EXIT.usage : EXIT.ok;
      return { json: { updated }, prose: () => `Updated: ${oneLine(updated.join(', ')) || 'none'}.`, exitCode };
    },
  },
  {
    name: 'skill marketplace remove',
    operands: '<name>',
    summary: 'forget a marketplace; its installed plugins stay',
    async run({ daemon, workdir, operands: [name = ''] }) {
      await (await daemon()).call('marketplace.remove', { workdir, name });
      return { json: { removed: name }, prose: () => `Removed the marketplace ${oneLine(name)}.` };
    },
  },
];
