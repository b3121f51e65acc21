import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Environment, expandTilde } from '../../../protocol/home.ts';
import type { Place } from '../../commands/command.ts';
import { expandPluginRoot, pluginVariables } from '../plugins.ts';
import type { Declaration } from './declarations.ts';
import { type Entry, VARIABLE } from './entry.ts';

/** A declaration as it applies to one client. Clients share a running server only when all of this is equal. */
export interface Launch {
  name: string;
  /** The plugin that brings it. */
  plugin: string | undefined;
  /** With variables expanded; `cwd` is absolute for a program, and absent for a URL. */
  entry: Entry;
  /** What it gets of the client's environment, and where its project and plugin are. */
  inherited: Environment;
  /** Variables that the entry uses and the client has not set. */
  unset: string[];
  /** It runs in a project that did not declare it, and that the user may not trust. */
  guest: boolean;
  /** Changes when the plugin that brings it is installed again. */
  edition: number | undefined;
}

const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);
/** What a program needs to find its files, the network and the screen. Keys are not among them. */
const PROGRAM_VARIABLES = [
  ...['HOME', 'LOGNAME', 'PATH', 'SHELL', 'USER', 'LANG', 'TMPDIR', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'],
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR', 'APPDATA', 'LOCALAPPDATA', 'SYSTEMROOT', 'TEMP', 'USERPROFILE'],
  ...PROXY_VARIABLES,
];

export function launchOf({ name, entry, scope, plugin }: Declaration, { core, workdir, env }: Place): Launch {
  const pluginRoot = plugin?.root;
  const places: Environment = { CLAUDE_PROJECT_DIR: workdir, ...(plugin && pluginVariables(plugin, core.home)) };
  const unset = new Set<string>();
  const expand = (text: string): string =>
    (pluginRoot ? expandPluginRoot(text, pluginRoot) : text).replace(VARIABLE, (whole, variable, fallback) => {
      const set = [places, env].find((known) => Object.hasOwn(known, variable))?.[variable];
      const value = fallback === undefined ? set : set || fallback;
      if (value === undefined) unset.add(variable);
      return value ?? whole;
    });
  const expandPath = (text: string): string => expandTilde(expand(text), env);
  const expandValues = (map: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, expand(value)]));

  const isProgram = entry.type === 'stdio';
  const folder = entry.cwd === undefined ? workdir : resolve(pluginRoot ?? workdir, expandPath(entry.cwd));
  const expanded = {
    ...entry,
    command: expandPath(entry.command),
    args: entry.args.map(expandPath),
    env: expandValues(entry.env),
    cwd: isProgram ? folder : undefined,
    url: expand(entry.url).trim(),
    headers: expandValues(entry.headers),
  };
  const passed = (isProgram ? PROGRAM_VARIABLES : PROXY_VARIABLES).filter((variable) => env[variable] !== undefined);
  return {
    name,
    plugin: plugin?.name,
    entry: expanded,
    inherited: { ...Object.fromEntries(passed.map((variable) => [variable, env[variable]])), ...(isProgram && places) },
    unset: [...unset],
    guest: isProgram && scope !== 'project' && entry.cwd === undefined,
    edition: pluginRoot ? statSync(pluginRoot).ino : undefined,
  };
}

export const hasOwnCredentials = ({ entry }: Launch): boolean =>
  Object.keys(entry.headers).some((name) => name.toLowerCase() === 'authorization');
