import type { Params, Result } from '../../protocol/api.ts';
import type { ModelChoice } from '../../protocol/events.ts';
import type { Environment } from '../../protocol/home.ts';
import { chooseModel, endpointFor } from '../providers/selection.ts';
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
