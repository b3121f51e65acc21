import { join } from 'node:path';
import * as z from 'zod/mini';
import { JsonDocument } from '../store/document.ts';

/** One thing that a project's files ask for. Each is trusted by its content, apart from the others. */
export interface Claim {
  /** Relative to the project. */
  file: string;
  /** Where it stands in the file. A list's entries share the list's path. */
  path: string[];
  /** Everything that decides what it does; a change here asks again. */
  value: unknown;
  /** What the user agrees to. */
  line: string;
  /** Switched off, so not worth a question; it keeps whatever trust it has. */
  dormant?: boolean;
}

/** Reads one kind of claim from a project. A broken file has none: whoever loads it reports why. */
export type ClaimSource = (workdir: string, home: string, userHome?: string) => Claim[];

export const SETTINGS_FILE = '.snowpea/settings.json';
export type SettingsClaim = Claim & { inList: boolean };

/** The project settings that need trust, and how many levels down each is split into claims. */
const CLAIM_DEPTHS: Record<string, number> = { defaultMode: 0, allowlist: 1, providers: 1, models: 2, agents: 2 };

export function claimsOf(settings: Record<string, unknown>): SettingsClaim[] {
  return Object.entries(CLAIM_DEPTHS).flatMap(([key, depth]) => split([key], settings[key], depth));
}

function split(path: string[], value: unknown, depth: number): SettingsClaim[] {
  if (value === undefined) return [];
  const claim = (content: unknown, inList: boolean): SettingsClaim => ({
    file: SETTINGS_FILE,
    path,
    inList,
    value: content,
    line: describe(path, content),
  });
  if (depth === 0 || typeof value !== 'object' || value === null) return [claim(value, false)];
  if (Array.isArray(value)) return value.map((entry) => claim(entry, true));
  return Object.entries(value).flatMap(([key, child]) => split([...path, key], child, depth - 1));
}

/** The settings that consist of just these claims. */
export function settingsOf(claims: SettingsClaim[]): Record<string, unknown> {
  const settings: Record<string, unknown> = Object.create(null);
  for (const { path, inList, value } of claims) {
    let parent = settings;
    for (const key of path.slice(0, -1)) {
      parent[key] ??= Object.create(null);
      parent = parent[key] as Record<string, unknown>;
    }
    const key = path.at(-1) as string;
    parent[key] = inList ? [...((parent[key] as unknown[] | undefined) ?? []), value] : value;
  }
  return settings;
}

function describe(path: string[], value: unknown): string {
  const shown = JSON.stringify(value, (key, child) =>
    key === 'api_key' ? '(hidden)' : key === 'id' ? undefined : child,
  );
  return `${path.join('.')}: ${shown}`;
}

/** The order of keys is not content. */
function digest({ file, path, value }: Claim): string {
  const canonical = JSON.stringify([file, path, value], (_key, child) =>
    child && typeof child === 'object' && !Array.isArray(child)
      ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1)))
      : child,
  );
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(canonical).digest('hex');
}

const trustFile = z.looseObject({
  format: z.optional(z.literal(1)),
  projects: z._default(z.record(z.string(), z.array(z.string())), {}),
});

/** Which claims the user has accepted, per project directory. */
export class TrustStore {
  private readonly document: JsonDocument<z.output<typeof trustFile>, z.input<typeof trustFile>>;

  constructor(home: string) {
    this.document = new JsonDocument(join(home, 'trust.json'), trustFile);
  }

  partition<Kind extends Claim>(workdir: string, claims: Kind[]): { trusted: Kind[]; untrusted: Kind[] } {
    const accepted = new Set(claims.length > 0 ? this.document.read().projects[workdir] : []);
    const result = { trusted: [] as Kind[], untrusted: [] as Kind[] };
    for (const claim of claims)
      result[accepted.size > 0 && accepted.has(digest(claim)) ? 'trusted' : 'untrusted'].push(claim);
    return result;
  }

  /** Makes these the project's only trusted claims, so that one which was removed cannot come back unasked. */
  set(workdir: string, claims: Claim[]): Promise<void> {
    return this.document.update((stored) => {
      stored.format = 1;
      stored.projects ??= {};
      if (claims.length > 0) stored.projects[workdir] = [...new Set(claims.map(digest))];
      else delete stored.projects[workdir];
    });
  }
}
