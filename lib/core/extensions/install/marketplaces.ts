import { createHash } from 'node:crypto';
import { existsSync, promises as fs, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { describeFailure, SnowpeaError } from '../../../protocol/errors.ts';
import type { MarketplaceListing } from '../../../protocol/skills.ts';
import { JsonDocument } from '../../store/document.ts';
import { checkedName } from '../names.ts';
import { checkOut, type Errand } from './git.ts';
import { gitHubOrigin, type Origin, parseOrigin, spellOrigin, withoutPassword } from './origin.ts';
import { remove, swapIn, withStaging } from './staging.ts';

/** `skills.marketplaces` in the settings replaces them. */
const DEFAULTS = {
  'claude-plugins-official': 'github:anthropics/claude-plugins-official',
  'anthropic-agent-skills': 'github:anthropics/skills',
  omc: 'github:Yeachan-Heo/oh-my-claudecode',
};
const FRESH_FOR_MS = 24 * 3600_000;
export const INDEX_FILES = ['.claude-plugin/marketplace.json', 'marketplace.json'];

/** Sources by name; null hides a default. */
const listFile = z.looseObject({ marketplaces: z._default(z.record(z.string(), z.nullable(z.string())), {}) });
const indexFile = z.looseObject({
  name: z.optional(z.string()),
  metadata: z.optional(z.looseObject({ pluginRoot: z.optional(z.string()) })),
  plugins: z.array(z.unknown()),
});

export interface Marketplace {
  name: string;
  origin: Origin;
  /** Its files on this machine, with links resolved. */
  folder: string;
  index: z.infer<typeof indexFile>;
}

/** The marketplaces that the user knows. One in git is fetched when it is first needed, and again after a day. */
export class Marketplaces {
  readonly warnings: string[] = [];
  private readonly place: Errand;
  private readonly list: JsonDocument<z.output<typeof listFile>, z.input<typeof listFile>>;
  private readonly copies: string;

  constructor(place: Errand) {
    this.place = place;
    this.list = new JsonDocument(join(place.core.home, 'marketplaces.json'), listFile);
    this.copies = join(place.core.home, 'marketplaces');
  }

  listings(): MarketplaceListing[] {
    const added = this.list.read().marketplaces;
    return [...this.sources()].map(([name, source]) => ({
      name,
      source: withoutPassword(source),
      default: !Object.hasOwn(added, name),
    }));
  }

  has(name: string): boolean {
    return this.sources().has(name);
  }

  async add(written: string): Promise<Marketplace> {
    const [repository = '', ref] = written.split('#');
    const origin = parseOrigin(written, this.place) ?? gitHubOrigin(repository, ref);
    const source = spellOrigin(origin);
    const marketplace = await this.read('', origin, true);
    const name = checkedName(marketplace.index.name ?? '', 'marketplace');
    const known = this.sources().get(name);
    if (known !== undefined && spellOrigin(this.originOf(known)) !== source) {
      const next = `Run \`snowpea skill marketplace remove ${name}\` first.`;
      throw new SnowpeaError('invalid_params', `The marketplace ${name} is already ${withoutPassword(known)}. ${next}`);
    }
    await this.list.update((stored) => {
      stored.marketplaces = { ...stored.marketplaces, [name]: source };
    });
    return { ...marketplace, name };
  }

  async remove(name: string): Promise<void> {
    const source = this.sourceOf(name);
    await this.list.update((stored) => {
      stored.marketplaces = { ...stored.marketplaces, [name]: null };
      if (!Object.hasOwn(this.defaults(), name)) delete stored.marketplaces[name];
    });
    if (!isAbsolute(source)) await remove(this.copyOf(spellOrigin(this.originOf(source))));
  }

  open(name: string, refetch = false): Promise<Marketplace> {
    return this.read(name, this.originOf(this.sourceOf(name)), refetch);
  }

  /** One that cannot be read leaves a warning. */
  async openAll(refetch = false): Promise<Marketplace[]> {
    const attempts = [...this.sources().keys()].map(async (name) => {
      try {
        return [await this.open(name, refetch)];
      } catch (error) {
        this.warnings.push(`The marketplace ${name} was left out. ${describeFailure(error).message}`);
        return [];
      }
    });
    return (await Promise.all(attempts)).flat();
  }

  private defaults(): Record<string, string> {
    return this.place.core.settings.global.read().skills.marketplaces ?? DEFAULTS;
  }

  private sources(): Map<string, string> {
    const all = Object.entries({ ...this.defaults(), ...this.list.read().marketplaces });
    return new Map(all.flatMap(([name, source]) => (source === null ? [] : [[name, source]])));
  }

  private sourceOf(name: string): string {
    const source = this.sources().get(name);
    if (source !== undefined) return source;
    throw new SnowpeaError(
      'not_found',
      `There is no marketplace ${name}. \`snowpea skill marketplace list\` lists them.`,
    );
  }

  /** A stored source means the same in every project. */
  private originOf(source: string): Origin {
    return parseOrigin(source, { ...this.place, workdir: this.place.core.home }) ?? gitHubOrigin(source);
  }

  private copyOf(source: string): string {
    return join(this.copies, createHash('sha256').update(source).digest('hex').slice(0, 16));
  }

  private async read(name: string, origin: Origin, refetch: boolean): Promise<Marketplace> {
    if ('folder' in origin)
      return { name, origin, folder: await fs.realpath(origin.folder), index: readIndex(origin.folder, origin) };
    const folder = this.copyOf(spellOrigin(origin));
    const fetchedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
    try {
      if (refetch || fetchedAt === undefined || Date.now() - fetchedAt > FRESH_FOR_MS) {
        await withStaging(this.copies, async (staging) => {
          const fresh = join(staging, 'fresh');
          await fs.mkdir(fresh);
          await checkOut(origin, fresh, this.place);
          await remove(join(fresh, '.git'));
          readIndex(fresh, origin);
          swapIn(staging, folder, fresh);
        });
      }
    } catch (error) {
      if (refetch || fetchedAt === undefined) throw error;
      this.warnings.push(`Using an older copy of ${name}. ${describeFailure(error).message}`);
    }
    return { name, origin, folder: await fs.realpath(folder), index: readIndex(folder, origin) };
  }
}

function readIndex(folder: string, origin: Origin): Marketplace['index'] {
  const path = INDEX_FILES.map((file) => join(folder, file)).find(existsSync);
  if (path) return new JsonDocument(path, indexFile).read();
  const message = `${spellOrigin(origin)} is no marketplace: it has no ${INDEX_FILES[0]}. For a plugin, use \`snowpea skill install\`.`;
  throw new SnowpeaError('invalid_params', withoutPassword(message));
}
