// The plugins that marketplaces offer, and where each one's files are.
import * as z from 'zod/mini';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { describeProblem } from '../../../protocol/schema-issue.ts';
import { pluginManifest } from '../plugins.ts';
import type { Marketplace, Marketplaces } from './marketplaces.ts';
import { gitHubOrigin, isLocal, type Origin } from './origin.ts';

const text = z.optional(z.string());
const entry = z.extend(pluginManifest, {
  name: z.string(),
  source: z.union([
    z.string(),
    z.looseObject({ source: z.string(), repo: text, url: text, path: text, ref: text, sha: text }),
  ]),
});

export interface Offer {
  marketplace: Marketplace;
  entry: z.infer<typeof entry>;
  /** `<marketplace>/<plugin>`. */
  spec: string;
}

export function offersOf(marketplace: Marketplace, warnings: string[]): Offer[] {
  return marketplace.index.plugins.flatMap((written, index) => {
    const checked = entry.safeParse(written);
    if (checked.success)
      return [{ marketplace, entry: checked.data, spec: `${marketplace.name}/${checked.data.name}` }];
    warnings.push(
      `Plugin ${index + 1} of ${marketplace.name} was left out: ${describeProblem(checked.error.issues).message}.`,
    );
    return [];
  });
}

/** `<plugin>`, `<marketplace>/<plugin>` or `<plugin>@<marketplace>`. */
export async function findOffer(spec: string, marketplaces: Marketplaces): Promise<Offer> {
  const [name = '', from] = spec.includes('/') ? spec.split(/\/(.*)/, 2).reverse() : spec.split('@');
  if (from !== undefined && !marketplaces.has(from)) {
    const next = spec.includes('/')
      ? `For a GitHub repository, write github:${spec}.`
      : '`snowpea skill marketplace add` adds one.';
    throw new SnowpeaError('not_found', `There is no marketplace ${from}. ${next}`);
  }
  const searched = from === undefined ? await marketplaces.openAll() : [await marketplaces.open(from)];
  const [offer, ...others] = searched
    .flatMap((marketplace) => offersOf(marketplace, marketplaces.warnings))
    .filter((candidate) => candidate.entry.name.toLowerCase() === name.toLowerCase());
  if (!offer) {
    const missing = `${from ?? 'Your marketplaces'} ${from ? 'has' : 'have'} no plugin ${name}. Try \`snowpea skill search\`.`;
    throw new SnowpeaError('not_found', [missing, ...marketplaces.warnings].join(' '));
  }
  if (others.length === 0) return offer;
  const specs = [offer, ...others].map((candidate) => candidate.spec).join(' or ');
  throw new SnowpeaError('invalid_params', `Several marketplaces have ${name}. Install ${specs}.`);
}

/** `path` is relative to the origin, and not yet checked. */
export function locate({ marketplace, entry: { source }, spec }: Offer): { origin: Origin; path: string } {
  if (typeof source === 'string') {
    const base = source.startsWith('.') ? undefined : marketplace.index.metadata?.pluginRoot;
    return { origin: { folder: marketplace.folder }, path: base ? `${base}/${source}` : source };
  }
  if (!['github', 'url', 'git', 'git-subdir'].includes(source.source)) {
    throw new SnowpeaError(
      'invalid_params',
      `${spec} comes from "${source.source}". snowpea installs only from folders and git.`,
    );
  }
  const origin = gitHubOrigin(source.repo ?? source.url ?? '', source.sha ?? source.ref);
  if (isLocal(origin) && !isLocal(marketplace.origin)) {
    throw new SnowpeaError(
      'invalid_params',
      `${spec} names a repository on this machine, which a remote marketplace may not.`,
    );
  }
  return { origin, path: source.path ?? '.' };
}
