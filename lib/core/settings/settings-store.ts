import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import { isInside } from '../permissions/paths.ts';
import { JsonDocument } from '../store/document.ts';
import {
  globalSettings,
  type ProjectSettings,
  projectSettings,
  type Settings,
  type StoredProjectSettings,
  type StoredSettings,
} from './schema.ts';
import { type Claim, claimsOf, describeClaim, settingsOf, TrustStore } from './trust.ts';

/** The user's settings, and on top of them whatever the user has trusted of a project's. */
export class SettingsStore {
  readonly global: JsonDocument<Settings, StoredSettings>;
  private readonly trust: TrustStore;
  private readonly projects = new Map<string, JsonDocument<ProjectSettings, StoredProjectSettings>>();

  constructor(home: string) {
    this.global = new JsonDocument(join(home, 'settings.json'), globalSettings);
    this.trust = new TrustStore(home);
  }

  /** Project beats global; maps merge by name; allowlists add up. */
  effective(workdir: string): Settings {
    const global = this.global.read();
    const project = this.project(workdir);
    const providers = { ...global.providers };
    for (const [name, value] of Object.entries(project.providers)) {
      const inherited = providers[name];
      providers[name] = typeof value === 'object' && typeof inherited === 'object' ? { ...inherited, ...value } : value;
    }
    const profiles = { ...global.models.profiles, ...project.models.profiles };
    return {
      ...global,
      providers,
      models: { ...global.models, ...project.models, profiles },
      allowlist: [...project.allowlist, ...global.allowlist],
      defaultMode: project.defaultMode ?? global.defaultMode,
    };
  }

  /** The trusted part of the project's own settings. */
  project(workdir: string): ProjectSettings {
    return projectSettings.parse(settingsOf(this.claims(workdir).trusted));
  }

  untrusted(workdir: string): string[] {
    return this.claims(workdir).untrusted.map(describeClaim);
  }

  async trustProject(workdir: string, only?: string[]): Promise<string[]> {
    const { trusted, untrusted } = this.claims(workdir);
    const accepted = untrusted.filter((claim) => only?.includes(describeClaim(claim)) ?? true);
    if (accepted.length > 0) await this.trust.set(workdir, [...trusted, ...accepted]);
    return accepted.map(describeClaim);
  }

  distrustProject(workdir: string): Promise<void> {
    return this.trust.set(workdir, []);
  }

  /** What the user adds through snowpea is trusted; the rest of the file stays as trusted as it was. */
  async updateProject(workdir: string, change: (stored: StoredProjectSettings) => void): Promise<void> {
    const document = this.projectDocument(workdir);
    if (!document) {
      const message = `${workdir} has no settings of its own: its .snowpea is the global home. Work in a project folder.`;
      throw new SnowpeaError('invalid_params', message);
    }
    const existing = [document.path, dirname(document.path)].find(existsSync);
    if (existing && !isInside(workdir, realpathSync(existing))) {
      throw new SnowpeaError('invalid_config', `${existing} is a link that leaves the project. Remove the link.`);
    }
    await document.update(change);
    const added: StoredProjectSettings = {};
    change(added);
    await this.trust.set(workdir, [...this.claims(workdir).trusted, ...claimsOf(added)]);
  }

  private claims(workdir: string): { trusted: Claim[]; untrusted: Claim[] } {
    return this.trust.partition(workdir, claimsOf(this.projectDocument(workdir)?.read() ?? {}));
  }

  private projectDocument(workdir: string): JsonDocument<ProjectSettings, StoredProjectSettings> | undefined {
    const path = join(workdir, '.snowpea', 'settings.json');
    if (path === this.global.path) return undefined;
    const document = this.projects.get(path) ?? new JsonDocument(path, projectSettings);
    this.projects.set(path, document);
    return document;
  }
}
