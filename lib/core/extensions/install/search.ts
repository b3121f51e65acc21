import type { SkillListing, SkillReport } from '../../../protocol/skills.ts';
import type { Place } from '../../commands/command.ts';
import { Library, qualifiedName } from '../library.ts';
import type { Errand } from './git.ts';
import { installSpecOf } from './install.ts';
import { Marketplaces } from './marketplaces.ts';
import { offersOf } from './offers.ts';

/** The installed plugins, then every skill, command and agent definition that the place can use. */
export function listSkills(place: Place): SkillReport {
  const library = Library.of(place);
  const specs = new Map(library.roots.map((root) => [root, root.plugin ? installSpecOf(root.folder) : null]));
  const plugins = library.roots.flatMap((root): SkillListing[] => {
    const { plugin, source } = root;
    if (!plugin) return [];
    const { name, manifest } = plugin;
    return [
      {
        name,
        kind: 'plugin',
        source,
        summary: manifest.description ?? '',
        id: name,
        installSpec: specs.get(root) ?? null,
        installed: true,
      },
    ];
  });
  const definitions = library.list().map(({ name, definition }) => ({
    name,
    kind: definition.kind,
    source: definition.root.source,
    summary: definition.description,
    id: qualifiedName(definition),
    installSpec: specs.get(definition.root) ?? null,
    installed: true,
  }));
  return { skills: [...plugins, ...definitions], warnings: library.problems };
}

/** What is installed or on offer and mentions every word; matches in the name come first. */
export async function searchSkills(query: string, place: Errand): Promise<SkillReport> {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const mentions = (...texts: unknown[]): boolean =>
    words.every((word) => texts.join(' ').toLowerCase().includes(word));
  const marketplaces = new Marketplaces(place);
  const offers = (await marketplaces.openAll()).flatMap((marketplace) => offersOf(marketplace, marketplaces.warnings));
  const present = listSkills(place).skills;
  const installedSpecs = new Set(present.map(({ installSpec }) => installSpec));
  const offered = offers
    .filter(({ entry }) =>
      mentions(entry.name, entry.description, entry.keywords, entry.tags, entry.category, entry.skills),
    )
    .map(
      ({ entry, marketplace, spec }): SkillListing => ({
        name: entry.name,
        kind: 'plugin',
        source: `marketplace:${marketplace.name}`,
        summary: entry.description ?? '',
        id: spec,
        installSpec: spec,
        installed: installedSpecs.has(spec),
      }),
    );
  const isOffered = ({ kind, installSpec }: SkillListing): boolean =>
    kind === 'plugin' && offered.some(({ id }) => id === installSpec);
  const found = [...offered, ...present.filter((skill) => mentions(skill.name, skill.summary) && !isOffered(skill))];
  return {
    skills: found.sort((a, b) => Number(mentions(b.name)) - Number(mentions(a.name))),
    warnings: marketplaces.warnings,
  };
}
