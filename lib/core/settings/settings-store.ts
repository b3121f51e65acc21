import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import { Logins } from '../login/logins.ts';
import { isInside } from '../permissions/paths.ts';
import type { WithLogins } from '../providers/selection.ts';
import { JsonDocument } from '../store/document.ts';
import { CLAIM_SOURCES } from './claim-sources.ts';
import {
  globalSettings,
  type ProjectSettings,
  projectSettings,
  type Settings,
  type StoredProjectSettings,
  type StoredSettings,
} from './schema.ts';
import { type Claim, claimsOf, SETTINGS_FILE, type SettingsClaim, settingsOf, TrustStore } from './trust.ts';

/** The user's settings, and on top of them whatever the user has trusted of a project's. */
export class SettingsStore {
  readonly global: JsonDocument<Settings, StoredSettings>;
  private readonly home: string;
  readonly logins: Logins;
  private readonly trust: TrustStore;
  private readonly projects = new Map<string, JsonDocument<ProjectSettings, StoredProjectSettings>>();

  constructor(home: string) {
    this.home = home;
    this.global = new JsonDocument(join(home, 'settings.json'), globalSettings);
    this.logins = new Logins(home, () => this.global.read());
    this.trust = new TrustStore(home);
  }

  /** The user's settings, whatever the project. */
  own(): Settings & WithLogins {
    return { ...this.global.read(), loginFor: (vendor) => this.logins.find(vendor) };
  }

  /** Project beats global; maps merge by name; allowlists add up. */
  effective(workdir: string): Settings & WithLogins {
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
      loginFor: (vendor) => {
        const login = this.logins.find(vendor);
        const entry = project.providers[vendor];
        return login && typeof entry === 'object' && (entry.base_url || entry.api_key) ? 'withheld' : login;
      },
      models: { ...global.models, ...project.models, profiles },
      agents: {
        max_concurrent: project.agents.max_concurrent ?? global.agents.max_concurrent,
        models: { ...global.models.agents, ...global.agents.models, ...project.models.agents },
        teams: { ...global.agents.teams, ...project.agents.teams },
        default_team: project.agents.activeTeam === undefined ? global.agents.default_team : project.agents.activeTeam,
      },
      allowlist: [...project.allowlist, ...global.allowlist],
      defaultMode: project.defaultMode ?? global.defaultMode,
    };
  }

  /** The trusted part of the project's own settings. */
  project(workdir: string): ProjectSettings {
    return projectSettings.parse(settingsOf(this.trusted(workdir, this.settingsClaims(workdir))));
  }

  /** Those of a project's `claims` that may take effect. */
  trusted<Kind extends Claim>(workdir: string, claims: Kind[]): Kind[] {
    return this.trust.partition(workdir, claims).trusted;
  }

  /** Everything in the project that waits for the user's consent. */
  untrusted(workdir: string, userHome?: string): Claim[] {
    return this.trust.partition(workdir, this.allClaims(workdir, userHome)).untrusted.filter(({ dormant }) => !dormant);
  }

  async trustProject(workdir: string, only?: string[]): Promise<string[]> {
    const accepted = this.untrusted(workdir).filter(({ line }) => only?.includes(line) ?? true);
    if (accepted.length > 0) await this.accept(workdir, accepted);
    return accepted.map(({ line }) => line);
  }

  /** Trusts `claims`, and forgets those that the project no longer makes. */
  accept(workdir: string, claims: Claim[]): Promise<void> {
    return this.trust.set(workdir, [...this.trusted(workdir, this.allClaims(workdir)), ...claims]);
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
    refuseLinkOut(workdir, document.path);
    await document.update(change);
    const added: StoredProjectSettings = {};
    change(added);
    await this.accept(workdir, claimsOf(added));
  }

  private allClaims(workdir: string, userHome?: string): Claim[] {
    return [
      ...this.settingsClaims(workdir),
      ...CLAIM_SOURCES.flatMap((source) => source(workdir, this.home, userHome)),
    ];
  }

  private settingsClaims(workdir: string): SettingsClaim[] {
    return claimsOf(this.projectDocument(workdir)?.read() ?? {});
  }

  private projectDocument(workdir: string): JsonDocument<ProjectSettings, StoredProjectSettings> | undefined {
    const path = join(workdir, SETTINGS_FILE);
    if (path === this.global.path) return undefined;
    const document = this.projects.get(path) ?? new JsonDocument(path, projectSettings);
    this.projects.set(path, document);
    return document;
  }
}

/** A project's link must not steer a write to one of its files elsewhere. */
export function refuseLinkOut(workdir: string, path: string): void {
  const existing = [path, dirname(path)].find(existsSync);
  if (existing && !isInside(workdir, realpathSync(existing))) {
    throw new SnowpeaError('invalid_config', `${existing} is a link that leaves the project. Remove the link.`);
  }
}
