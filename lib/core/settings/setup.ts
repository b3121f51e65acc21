import type { Result } from '../../protocol/api.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { ModelChoice } from '../../protocol/events.ts';
import type { Environment } from '../../protocol/home.ts';
import type { VendorDraft } from '../../protocol/providers.ts';
import type { Grant } from '../login/logins.ts';
import type { SignIn } from '../login/sign-in.ts';
import { parseAddress } from '../providers/base-url.ts';
import { findLocalServers } from '../providers/discovery.ts';
import { listModels } from '../providers/models.ts';
import { probe } from '../providers/probe.ts';
import type { Endpoint } from '../providers/provider.ts';
import { chooseModel, credentialsOf, endpointFor, type ModelSettings, vendorSettings } from '../providers/selection.ts';
import { vendorNamed, vendors } from '../providers/vendors.ts';
import { isCategoryOn } from '../tools/catalog.ts';
import { builtinTools } from '../tools/registry.ts';
import { globalSettings, type StoredSettings } from './schema.ts';
import type { SettingsStore } from './settings-store.ts';

/** A draft of one vendor's settings, which can be tried before it is saved. */
export class VendorSetup {
  private readonly store: SettingsStore;
  private readonly draft: VendorDraft;
  private readonly env: Environment;
  private readonly vendor: string;
  private readonly grant: Grant | undefined;
  /** A sign-in outranks every key, so choosing a key ends it. */
  private readonly signsOut: boolean;

  constructor(store: SettingsStore, draft: VendorDraft, env: Environment, signIn: SignIn | undefined) {
    this.store = store;
    this.draft = draft;
    this.env = env;
    this.vendor = vendorNamed(draft.vendor).id;
    this.grant = draft.use === 'login' && signIn?.vendor === this.vendor ? signIn.grant : undefined;
    this.signsOut = draft.use !== 'login' && Boolean(draft.use || draft.key?.trim());
    if (draft.use === 'login' && !this.grant) {
      throw new SnowpeaError('invalid_params', `No sign-in was finished. Run: snowpea provider login ${this.vendor}`);
    }
  }

  models(): Promise<string[]> {
    return listModels(endpointFor({ provider: this.vendor, model: '' }, this.settings(), this.env)).catch(() => []);
  }

  check(): Promise<Result<'provider.check'>> {
    return probe(this.endpoint());
  }

  /** Makes the vendor the default, once its settings are known to make a usable endpoint. */
  async save(): Promise<Result<'provider.setup'>> {
    const { vendor, grant, store } = this;
    const { model } = this.endpoint();
    if (grant) await store.logins.save(vendor, grant);
    const keyRemoved = this.leavesKeyBehind(store.global.read());
    await store.global.update((stored) => {
      this.apply(stored);
      addDefaultTeam(stored);
    });
    const saved = { vendor, model, path: store.global.path, ...(keyRemoved && { keyRemoved }) };
    if (!this.signsOut || !store.logins.grantOf(vendor)) return saved;
    await (await import('../login/sign-in.ts')).signOut(store.logins, vendor, this.env);
    return { ...saved, signedOut: true };
  }

  /** The key that was saved for one server of the user's own is not offered to another. */
  private leavesKeyBehind({ providers }: StoredSettings): boolean {
    const { key, baseUrl, use } = this.draft;
    const vendor = vendorNamed(this.vendor);
    const saved = providers?.[vendor.id];
    if (!vendor.selfHosted || use || key?.trim() || !baseUrl?.trim()) return false;
    if (typeof saved !== 'object' || !saved.api_key) return false;
    const hostOf = (address: string): string | undefined => parseAddress(address.trim())?.host;
    return hostOf(baseUrl) !== hostOf(saved.base_url || vendor.baseUrl);
  }

  private apply(stored: StoredSettings): void {
    const { key, model, baseUrl, use } = this.draft;
    const previous = stored.providers?.[this.vendor];
    const entry: Record<string, unknown> = typeof previous === 'object' ? { ...previous } : {};
    if (use === 'environment' || this.leavesKeyBehind(stored)) delete entry.api_key;
    for (const [name, value] of Object.entries({ api_key: key, model, base_url: baseUrl })) {
      if (value?.trim()) entry[name] = value.trim();
    }
    stored.providers = { ...stored.providers, default: this.vendor, [this.vendor]: entry };
    // A default profile outranks the default vendor, and would hide the choice just made.
    delete stored.models?.default;
  }

  private settings(): ModelSettings {
    const { grant, signsOut, store } = this;
    const trial = structuredClone(store.global.read());
    this.apply(trial);
    const login = grant ? { token: async () => grant.token } : signsOut ? undefined : store.logins.find(this.vendor);
    return { ...globalSettings.parse(trial), loginFor: () => login };
  }

  private endpoint(): Endpoint {
    const settings = this.settings();
    return endpointFor(chooseModel({ ref: this.vendor, settings, env: this.env }) as ModelChoice, settings, this.env);
  }
}

/** It stays inactive, since an active team shuts out new agents. Someone who has `teams` already keeps just theirs. */
function addDefaultTeam(stored: StoredSettings): void {
  const members = ['architect', 'critic', 'executor', 'explorer', 'test-engineer', 'verifier'];
  stored.agents = { teams: { default: members }, ...stored.agents };
}

export async function discover(store: SettingsStore, env: Environment): Promise<Result<'provider.discover'>> {
  const settings = store.own();
  const known = vendors.map((vendor) => {
    const baseUrl = vendorSettings(settings, vendor.id).base_url || vendor.baseUrl;
    return [vendor.id, { baseUrl, credentials: credentialsOf(vendor, settings, env) }];
  });
  return { vendors: Object.fromEntries(known), servers: await findLocalServers(env) };
}

export function toolCategories({ global }: SettingsStore): Record<string, boolean> {
  const settings = global.read();
  const names = builtinTools.map(({ category }) => category);
  return Object.fromEntries(names.map((name) => [name, isCategoryOn(settings, name)]));
}

export async function setUpTools(store: SettingsStore, enabled: string[]): Promise<null> {
  const off = Object.keys(toolCategories(store)).filter((name) => !enabled.includes(name));
  // Naming what is off leaves the categories of later versions on. A list of the user's own stays such a list.
  const listed = off.length > 0 && store.global.read().tools.enabled_categories.length > 0;
  await store.global.update((stored) => {
    stored.tools = {
      ...stored.tools,
      enabled_categories: listed ? enabled : [],
      disabled_categories: listed ? [] : off,
    };
  });
  return null;
}

export async function writeDefaults({ global }: SettingsStore): Promise<{ path: string }> {
  await global.update((stored) => {
    addDefaultTeam(stored);
    Object.assign(stored, globalSettings.parse(stored));
  });
  return { path: global.path };
}
