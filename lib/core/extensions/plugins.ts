import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import { isInside } from '../permissions/paths.ts';
import { JsonDocument } from '../store/document.ts';

const paths = z.optional(z.union([z.string(), z.array(z.string())]));

export const pluginManifest = z.looseObject({
  name: z.optional(z.string()),
  /** Only ever shown, so a number here is no reason to drop the plugin. */
  version: z.catch(z.optional(z.string()), undefined),
  description: z.optional(z.string()),
  skills: paths,
  commands: paths,
  agents: paths,
  /** Each of these is a path, the content itself, or a list of either. */
  hooks: z.optional(z.unknown()),
  mcpServers: z.optional(z.unknown()),
});
export type PluginManifest = z.infer<typeof pluginManifest>;

export interface Plugin {
  name: string;
  /** With links resolved. */
  root: string;
  /** Empty for a plugin without one. */
  manifest: PluginManifest;
}

export const MANIFEST_FILES = ['.claude-plugin/plugin.json', 'plugin.json'] as const;

const manifests = new Map<string, JsonDocument<PluginManifest, PluginManifest>>();

export const pluginsFolder = (home: string): string => join(home, 'plugins');

/** In order of name, and as they are on disk now. Costs one `stat` when there are none, and a few for each. */
export function installedPlugins(home: string, onProblem: (message: string) => void = () => {}): Plugin[] {
  const folder = pluginsFolder(home);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && !entry.isFile())
    .map(({ name }) => name)
    .sort()
    .flatMap((name) => {
      try {
        const root = realpathSync.native(join(folder, name));
        return [{ name, root, manifest: readManifest(root) }];
      } catch (error) {
        onProblem(`The plugin ${name} was not loaded: ${describeFailure(error).message}`);
        return [];
      }
    });
}

export function readManifest(root: string): PluginManifest {
  const path = MANIFEST_FILES.map((file) => join(root, file)).find(existsSync);
  if (!path) return {};
  const document = manifests.get(path) ?? new JsonDocument(path, pluginManifest);
  manifests.set(path, document);
  return document.read();
}

/** Fills in `${CLAUDE_PLUGIN_ROOT}` and `${SNOWPEA_PLUGIN_ROOT}`, braces optional. Not for text that a shell reads. */
export function expandPluginRoot(text: string, root: string): string {
  return text.replace(/\$(?:\{(?:CLAUDE|SNOWPEA)_PLUGIN_ROOT\}|(?:CLAUDE|SNOWPEA)_PLUGIN_ROOT\b)/g, () => root);
}

/** What a plugin's programs are told. The data folder outlasts an update, and is made by whoever starts one. */
export const pluginVariables = ({ name, root }: Plugin, home: string): Record<string, string> => ({
  CLAUDE_PLUGIN_ROOT: root,
  SNOWPEA_PLUGIN_ROOT: root,
  CLAUDE_PLUGIN_DATA: dataFolder(name, home),
});

const dataFolder = (plugin: string, home: string): string => join(home, 'plugin-data', plugin);

export function makeDataFolder(plugin: string, home: string): void {
  mkdirSync(dataFolder(plugin, home), { recursive: true, mode: 0o700 });
}

/** Makes a path from a manifest absolute, and refuses one that leaves the plugin. It need not exist. */
export function pluginPath({ name, root }: Plugin, written: string): string {
  const path = resolve(root, expandPluginRoot(written, root));
  if (isInside(root, existsSync(path) ? realpathSync.native(path) : path)) return path;
  throw new SnowpeaError('invalid_config', `The plugin ${name} names ${written}, which is outside its folder.`);
}
