import { join } from 'node:path';
import presets from '../../../../../SKILL_CATALOG/mcp-presets.json' with { type: 'json' };
import type { McpRequest } from '../../../../protocol/mcp.ts';
import { serverClaim } from '../claims.ts';
import { type Entry, parseEntry, targetOf } from '../entry.ts';
import { isFileIn } from '../guest.ts';
import { secretValues } from '../secret-values.ts';
import { type Action, refusal } from './action.ts';
import { editEntries } from './edit.ts';

type Written = Partial<Pick<Entry, 'command' | 'args' | 'url' | 'env' | 'headers'>> & { type?: string };

const PRESETS = new Map<string, { description: string; server: Written }>(Object.entries(presets));

export const catalog: Action = () => {
  const json = [...PRESETS].map(([name, { description, server }]) => ({
    name,
    description,
    target: targetOf(parseEntry(server) as Entry),
  }));
  const rows = json.map(({ name, description, target }) => [name, description, target]);
  return { json, lines: [], table: [['PRESET', 'OFFERS', 'USES'], ...rows] };
};

export const add: Action = async (request, { place, invoked }) => {
  const { core, workdir } = place;
  const [name = request.preset?.toLowerCase() ?? '', ...words] = request.operands;
  if (!/^[\w-]{1,64}$/.test(name) || name === '__proto__') {
    throw refusal(
      `A server needs a name of up to 64 letters, digits, - and _, as in \`${invoked} add docs -- <command>\`.`,
    );
  }
  const scope = request.global || workdir === core.home ? 'global' : 'project';
  // In another project, a relative path would name another file.
  const anchored = (word: string, index: number): string =>
    scope === 'global' && (index > 0 || word.includes('/')) && isFileIn(workdir, word) ? join(workdir, word) : word;
  const written = writtenEntry(request, words.map(anchored), invoked);
  const entry = parseEntry(written);
  if (typeof entry === 'string') throw refusal(`That server cannot be added: ${entry}.`);

  const file = await editEntries(place, scope, (entries) => {
    if (Object.hasOwn(entries, name)) {
      throw refusal(
        `There is already an MCP server ${name}. Choose another name, or run \`${invoked} remove ${name}\` first.`,
      );
    }
    entries[name] = written;
  });
  if (scope === 'project') await core.settings.accept(workdir, [serverClaim(name, entry, workdir)]);
  const lines = [`Added MCP server ${name} to ${file}`, `\`${invoked} test ${name}\` checks it.`];
  if (scope === 'project' && secretValues(entry).length > 0) {
    lines.push(`That file now holds a secret. Keep it out of version control, or write \${VARIABLE} in its place.`);
  }
  return { json: { name, scope, file, transport: entry.type }, lines };
};

/** No message here repeats a value, which may be a token. */
function writtenEntry(request: McpRequest, words: string[], invoked: string): Written {
  const preset = request.preset === undefined ? undefined : PRESETS.get(request.preset.toLowerCase())?.server;
  if (request.preset !== undefined && !preset)
    throw refusal(`There is no such preset. \`${invoked} catalog\` lists them.`);
  const [command, ...args] = [...(preset?.command ? [preset.command, ...(preset.args ?? [])] : []), ...words];
  const url = request.url ?? preset?.url;
  if (!command === !url) throw refusal('Give one of these: a command after --, a --url, or a --preset.');
  const env = pairs(request.env, /^([A-Za-z_][\w.-]*)=(.*)$/s, '--env takes NAME=value.');
  const headers = pairs(request.header, /^([\w-]+)\s*[=:]\s*(.*)$/, '--header takes Name=value or "Name: value".');
  if (command) {
    if (/^https?:\/\//i.test(command)) throw refusal('A URL goes after --url.');
    if (headers) throw refusal('--header is for a server with a URL. A command takes --env.');
    return { type: request.transport, command, args, env };
  }
  if (env) throw refusal('--env is for a command. A server with a URL takes --header.');
  if (!/^(https?:\/\/\S|\$\{)/i.test(url ?? '')) throw refusal('--url must start with https:// or http://.');
  if (request.header?.some((header) => /[=:]\s*(bearer|basic)\s*$/i.test(header)))
    throw refusal('That header has no token. Put its whole value in quotes.');
  // Other programs that read this file need the type spelled out.
  return { type: request.transport ?? (parseEntry({ url }) as Entry).type, url, headers: headers ?? preset?.headers };
}

function pairs(given: string[] = [], form: RegExp, usage: string): Record<string, string> | undefined {
  const split = given.map((text) => {
    const [, key, value] = form.exec(text) ?? [];
    if (key === undefined) throw refusal(usage);
    return [key, value];
  });
  return split.length > 0 ? Object.fromEntries(split) : undefined;
}
