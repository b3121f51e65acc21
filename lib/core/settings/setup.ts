import type { Params, Result } from '../../protocol/api.ts';
import type { ModelChoice } from '../../protocol/events.ts';
import type { Environment } from '../../protocol/home.ts';
import { chooseModel, endpointFor } from '../providers/selection.ts';
import { builtinTools } from '../tools/registry.ts';
import { globalSettings, type StoredSettings } from './schema.ts';
import type { SettingsStore } from './settings-store.ts';

/** Saves a vendor's settings as the default, once they are known to make a usable endpoint. */
export async function setUpVendor(
  { global }: SettingsStore,
  { vendor: typedVendor, key, model, baseUrl }: Params<'provider.setup'>,
  env: Environment,
): Promise<Result<'provider.setup'>> {
  const vendor = typedVendor.trim().toLowerCase();
  const given = Object.entries({ api_key: key, model, base_url: baseUrl }).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const apply = (stored: StoredSettings): void => {
    const previous = stored.providers?.[vendor];
    const entry = { ...(typeof previous === 'object' ? previous : {}), ...Object.fromEntries(given) };
    stored.providers = { ...stored.providers, default: vendor, [vendor]: entry };
    // A default profile outranks the default vendor, and would hide the choice just made.
    delete stored.models?.default;
  };
  const trial = structuredClone(global.read());
  apply(trial);
  const settings = globalSettings.parse(trial);
  const endpoint = endpointFor(
    chooseModel({ ref: vendor, refSource: 'flag', settings, env }) as ModelChoice,
    settings,
    env,
  );
  await global.update(apply);
  return { vendor, model: endpoint.model, path: global.path };
}

export function toolCategories({ global }: SettingsStore): Record<string, boolean> {
  const enabled = global.read().tools.enabled_categories;
  const names = [...builtinTools.map(({ category }) => category), 'mcp', ...enabled];
  return Object.fromEntries(names.map((name) => [name, enabled.length === 0 || enabled.includes(name)]));
}

export async function setUpTools(store: SettingsStore, enabled: string[]): Promise<null> {
  // The empty list also covers the categories of later versions.
  const everything = Object.keys(toolCategories(store)).every((name) => enabled.includes(name));
  await store.global.update((stored) => {
    stored.tools = { ...stored.tools, enabled_categories: everything ? [] : enabled };
  });
  return null;
}

export async function writeDefaults({ global }: SettingsStore): Promise<{ path: string }> {
  await global.update((stored) => Object.assign(stored, globalSettings.parse(stored)));
  return { path: global.path };
}
