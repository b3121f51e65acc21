import { existsSync, promises as fs, lstatSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SnowpeaError } from '../../../protocol/errors.ts';
import type { InstalledPlugin } from '../../../protocol/skills.ts';
import { isInside } from '../../permissions/paths.ts';
import { findFiles } from '../find-files.ts';
import { checkedName } from '../names.ts';
import { MANIFEST_FILES, type Plugin, pluginPath, pluginsFolder, readManifest } from '../plugins.ts';
import { pluginRoot } from '../roots.ts';
import { contentsOf } from './contents.ts';
import { copyPlugin } from './copy.ts';
import { checkOut, type Errand } from './git.ts';
import { INDEX_FILES, Marketplaces } from './marketplaces.ts';
import { findOffer, locate, type Offer } from './offers.ts';
import { type Origin, parseOrigin, spellOrigin, withoutPassword } from './origin.ts';
import { remove, swapIn, withStaging } from './staging.ts';

/** Holds what was installed, in the words that install it again. */
const SPEC_FILE = '.snowpea-source';

export function installSpecOf(root: string): string | null {
  const path = join(root, SPEC_FILE);
  return existsSync(path) ? readFileSync(path, 'utf8') : null;
}

/** Builds the whole plugin beside its place, checks it, and only then moves it there. None of its code runs. */
export async function installPlugin(written: string, place: Errand): Promise<InstalledPlugin> {
  const marketplaces = new Marketplaces(place);
  const direct = parseOrigin(written, place);
  const offer = direct ? undefined : await findOffer(written, marketplaces);
  const { origin, path } = offer ? locate(offer) : { origin: direct as Origin, path: '.' };
  const installSpec = offer?.spec ?? withoutPassword(spellOrigin(origin));
  const folder = pluginsFolder(place.core.home);

  return withStaging(folder, async (staging) => {
    const repository = await obtain(origin, staging, place);
    const source = await fs.realpath(resolve(repository, path)).catch(() => undefined);
    if (!source || !isInside(repository, source) || !statSync(source).isDirectory()) {
      throw new SnowpeaError('invalid_params', `${installSpec} names ${path}, which is no folder of its repository.`);
    }
    if (isInside(source, staging))
      throw new SnowpeaError('invalid_params', `${source} holds snowpea's home. Name the plugin's own folder.`);

    const { source: _, ...listed } = offer?.entry ?? {};
    const manifest = { ...listed, ...readManifest(source) };
    const unnamed =
      'url' in origin ? basename(origin.url, '.git').replace(/.*:/, '') : basename(source).replace(/\s+/g, '-');
    const name = checkedName(offer?.entry.name ?? manifest.name ?? unnamed, 'plugin');
    refuseUnusable({ name, root: source, manifest }, installSpec);

    const fresh = join(staging, 'fresh');
    await copyPlugin(source, fresh, repository);
    if (offer && source === repository) await dropUnlistedSkills({ name, root: fresh, manifest }, offer);
    if (offer) await writeOwnFile(fresh, MANIFEST_FILES[0], JSON.stringify(manifest, null, 2));
    await writeOwnFile(fresh, SPEC_FILE, installSpec);

    const root = join(folder, name);
    const replaced = existsSync(root);
    if (replaced && installSpecOf(root)?.split('#')[0] !== installSpec.split('#')[0]) {
      const next = `Run \`snowpea skill remove ${name}\` first.`;
      throw new SnowpeaError(
        'invalid_params',
        `A plugin ${name} is already installed, from ${installSpecOf(root) ?? 'elsewhere'}. ${next}`,
      );
    }
    place.signal.throwIfAborted();
    swapIn(staging, root, fresh);
    const contents = contentsOf({ name, root: await fs.realpath(root), manifest });
    const warnings = [...marketplaces.warnings, ...contents.warnings];
    return { name, version: manifest.version ?? null, path: root, installSpec, replaced, ...contents, warnings };
  });
}

export async function removePlugin(name: string, home: string): Promise<void> {
  const root = join(pluginsFolder(home), checkedName(name, 'plugin'));
  if (!lstatSync(root, { throwIfNoEntry: false })) {
    throw new SnowpeaError(
      'not_found',
      `No plugin ${name} is installed. \`snowpea skill list\` shows where each skill comes from.`,
    );
  }
  await withStaging(pluginsFolder(home), async (staging) => swapIn(staging, root));
}

/** The folder that holds the origin's files, with links resolved. */
async function obtain(origin: Origin, staging: string, place: Errand): Promise<string> {
  if ('folder' in origin) {
    return fs.realpath(basename(origin.folder).toLowerCase() === 'skill.md' ? dirname(origin.folder) : origin.folder);
  }
  const folder = join(staging, 'repository');
  await fs.mkdir(folder);
  await checkOut(origin, folder, place);
  return folder;
}

function refuseUnusable(plugin: Plugin, spec: string): void {
  const { skills, commands, agents, hooks, mcpServers, name } = plugin.manifest;
  for (const path of [skills, commands, agents, hooks, mcpServers].flat())
    if (typeof path === 'string') pluginPath(plugin, path);
  const { warnings, ...parts } = contentsOf(plugin);
  if (Object.values(parts).some(({ length }) => length > 0)) return;
  const isMarketplace = name === undefined && INDEX_FILES.some((file) => existsSync(join(plugin.root, file)));
  const [problem = 'Check the address.'] = warnings;
  const next = isMarketplace ? 'It is a marketplace: use `snowpea skill marketplace add`.' : problem;
  throw new SnowpeaError(
    'invalid_params',
    `${spec} holds no skill, command, agent, hook or MCP server to install. ${next}`,
  );
}

/** Several plugins may share a marketplace's root, each listing its own part of `skills/`. */
async function dropUnlistedSkills(plugin: Plugin, { entry }: Offer): Promise<void> {
  if (entry.skills === undefined) return;
  const listed = [entry.skills].flat().map((path) => pluginPath(plugin, path));
  for (const { kind, path } of findFiles(pluginRoot(plugin), () => {})) {
    if (kind === 'skill' && !listed.some((folder) => isInside(folder, path))) await remove(path);
  }
}

/** Never through a link that the plugin brought. */
async function writeOwnFile(root: string, file: string, text: string): Promise<void> {
  const path = join(root, file);
  await fs.mkdir(dirname(path), { recursive: true });
  await remove(path);
  await fs.writeFile(path, text, { flag: 'wx' });
}
