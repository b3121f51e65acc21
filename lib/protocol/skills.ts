import * as z from 'zod/mini';
import { returns } from './method.ts';

export interface SkillListing {
  name: string;
  kind: 'skill' | 'command' | 'agent' | 'plugin';
  /** `builtin`, `global`, `plugin:<name>`, `project`, or in a search `marketplace:<name>`. */
  source: string;
  summary: string;
  id: string;
  /** What `skill install` takes to get it; null for what is no plugin's. */
  installSpec: string | null;
  installed: boolean;
}

export interface SkillReport {
  skills: SkillListing[];
  warnings: string[];
}

/** Names, and for hooks and servers what they run. */
export type PluginContents = Record<'skills' | 'commands' | 'agents' | 'hooks' | 'servers' | 'warnings', string[]>;

export interface InstalledPlugin extends PluginContents {
  name: string;
  version: string | null;
  path: string;
  installSpec: string;
  /** An earlier copy from the same place gave way to it. */
  replaced: boolean;
}

export interface MarketplaceListing {
  name: string;
  source: string;
  default: boolean;
}

const workdir = z.string();
const given = z.string().check(z.trim(), z.minLength(1), z.maxLength(4096));

export const skillMethods = {
  'skill.list': returns<SkillReport>()(z.object({ workdir })),
  'skill.search': returns<SkillReport>()(z.object({ workdir, query: z.string() })),
  'skill.install': returns<InstalledPlugin>()(z.object({ workdir, source: given })),
  'skill.remove': returns()(z.object({ name: given })),
  'marketplace.list': returns<MarketplaceListing[]>()(z.object({ workdir })),
  'marketplace.add': returns<{ name: string; plugins: string[]; warnings: string[] }>()(
    z.object({ workdir, source: given }),
  ),
  /** Fetches every marketplace again. */
  'marketplace.update': returns<{ updated: string[]; warnings: string[] }>()(z.object({ workdir })),
  'marketplace.remove': returns()(z.object({ workdir, name: given })),
};
