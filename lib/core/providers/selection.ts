import { SnowpeaError } from '../../protocol/errors.ts';
import type { ModelChoice, ModelSource } from '../../protocol/events.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Credential, ProviderListing } from '../../protocol/providers.ts';
import type { Settings, VendorSettings } from '../settings/schema.ts';
import { normalizeBaseUrl } from './base-url.ts';
import type { Endpoint, Login } from './provider.ts';
import { findVendor, type Vendor, vendorNamed, vendors } from './vendors.ts';

const STALL_TIMEOUT_SEC = 300;
/** A CPU can take many minutes to read a long prompt, and sends nothing meanwhile. */
const SELF_HOSTED_STALL_TIMEOUT_SEC = 1200;

export interface WithLogins {
  /** A sign-in is `withheld` where the project sets the vendor's address or key. */
  loginFor?(vendor: string): Login | 'withheld' | undefined;
}

export type ModelSettings = Pick<Settings, 'providers' | 'models'> & WithLogins;

export interface ModelQuestion {
  /** A profile id, `vendor:model`, a vendor, `inherit`, or with `current` a bare model id. */
  ref?: string;
  refSource?: 'flag' | 'session';
  current?: ModelChoice | null;
  settings: ModelSettings;
  /** Whether `models.default` came from the project's file. */
  projectDefault?: boolean;
  env: Environment;
}

export function vendorSettings(settings: ModelSettings, vendorId: string): VendorSettings {
  const saved = settings.providers[vendorId];
  return typeof saved === 'object' ? saved : {};
}

/** Strips what copying and `.env` files leave around a key. */
const cleanKey = (key: string | undefined): string => (key ?? '').trim().replace(/^(["'])(.*)\1$/, '$2');

/** The stored key first, since it beats the environment. */
function keysOf(vendor: Vendor, settings: ModelSettings, env: Environment): string[] {
  const keys = [vendorSettings(settings, vendor.id).api_key, ...vendor.keyVariables.map((name) => env[name])];
  return keys.map(cleanKey).filter(Boolean);
}

/** Where the vendor's key could come from; the first is the one in use. */
export function credentialsOf(vendor: Vendor, settings: ModelSettings, env: Environment): Credential[] {
  const found: (Credential | false)[] = [
    typeof settings.loginFor?.(vendor.id) === 'object' && { source: 'login' },
    cleanKey(vendorSettings(settings, vendor.id).api_key) !== '' && { source: 'settings' },
    ...vendor.keyVariables.map(
      (variable) => cleanKey(env[variable]) !== '' && { source: 'environment' as const, variable },
    ),
  ];
  return found.filter((credential) => credential !== false);
}

const modelOf = (vendor: Vendor, settings: ModelSettings): string | null =>
  vendorSettings(settings, vendor.id).model?.trim() || vendor.defaultModel;

const isConfigured = (vendor: Vendor, settings: ModelSettings, env: Environment): boolean =>
  vendor.selfHosted ? modelOf(vendor, settings) !== null : credentialsOf(vendor, settings, env).length > 0;

function choiceOf(
  vendor: Vendor,
  named: string | undefined,
  source: ModelSource,
  settings: ModelSettings,
): ModelChoice {
  const model = named?.trim() || modelOf(vendor, settings);
  if (model) return { provider: vendor.id, model, source };
  throw new SnowpeaError(
    'not_configured',
    `No model is set for ${vendor.id}. Run: snowpea setup --vendor ${vendor.id} --base-url URL --model NAME`,
  );
}

function resolveRef(
  ref: string,
  source: ModelSource,
  settings: ModelSettings,
  origin: string,
  current?: ModelChoice | null,
): ModelChoice {
  const { profiles } = settings.models;
  const profile = Object.hasOwn(profiles, ref) ? profiles[ref] : undefined;
  if (profile) return choiceOf(vendorNamed(profile.provider), profile.model, source, settings);
  // Model ids may hold colons of their own, as in `local:qwen3:8b`.
  const [name = '', ...model] = ref.split(':');
  const vendor = findVendor(name);
  if (vendor) return choiceOf(vendor, model.join(':'), source, settings);
  if (current) return { provider: current.provider, model: ref, source };
  const known = [...Object.keys(profiles), ...vendors.map(({ id }) => id)].join(', ');
  throw new SnowpeaError(
    'invalid_params',
    `Unknown vendor or profile "${name}"${origin}. Use vendor:model, or one of: ${known}.`,
  );
}

/** Null when no vendor is configured. */
export function chooseModel({
  ref,
  refSource = 'flag',
  current,
  settings,
  projectDefault,
  env,
}: ModelQuestion): ModelChoice | null {
  const asked = ref?.trim();
  if (asked && asked !== 'inherit') return resolveRef(asked, refSource, settings, '', current);
  if (asked && current) return current;
  const defaults: [value: unknown, source: ModelSource, name: string][] = [
    [env.SNOWPEA_PROVIDER, 'environment', 'SNOWPEA_PROVIDER'],
    [settings.models.default, projectDefault ? 'project' : 'settings', 'the setting models.default'],
    [settings.providers.default, 'settings', 'the setting providers.default'],
  ];
  for (const [value, source, name] of defaults) {
    if (typeof value === 'string' && value.trim()) return resolveRef(value.trim(), source, settings, ` in ${name}`);
  }
  const vendor = vendors.find((vendor) => isConfigured(vendor, settings, env));
  return vendor ? choiceOf(vendor, undefined, 'detected', settings) : null;
}

export function endpointFor(
  { provider, model }: Pick<ModelChoice, 'provider' | 'model'>,
  settings: ModelSettings,
  env: Environment,
): Endpoint {
  const vendor = vendorNamed(provider);
  const saved = vendorSettings(settings, vendor.id);
  const [apiKey] = keysOf(vendor, settings, env);
  const fix = `Set ${vendor.keyVariables[0]}, or run: snowpea setup --vendor ${vendor.id} --key KEY`;
  const login = settings.loginFor?.(vendor.id);
  if (login === 'withheld' && !apiKey) {
    const cause = `This project sets its own address for ${vendor.label}, and your sign-in is never sent there.`;
    throw new SnowpeaError('not_configured', `${cause} Set ${vendor.keyVariables[0]}, or run: snowpea trust --revoke`);
  }
  if (!apiKey && !login && !vendor.selfHosted)
    throw new SnowpeaError('not_configured', `There is no key for ${vendor.label}. ${fix}`);
  if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
    throw new SnowpeaError(
      'not_configured',
      `The key for ${vendor.label} holds a line break or a character that no key has; copy it again. ${fix}`,
    );
  }
  return {
    provider: vendor.id,
    model,
    baseUrl: saved.base_url?.trim() ? normalizeBaseUrl(saved.base_url, vendor) : vendor.baseUrl,
    apiKey,
    login: login === 'withheld' ? undefined : login,
    stallTimeoutMs:
      1000 * (saved.stall_timeout_sec ?? (vendor.selfHosted ? SELF_HOSTED_STALL_TIMEOUT_SEC : STALL_TIMEOUT_SEC)),
    window: saved.context_window,
    env,
  };
}

function defaultVendor(settings: ModelSettings, env: Environment): string | undefined {
  try {
    return chooseModel({ settings, env })?.provider;
  } catch {
    // The list is how a user finds the right name for a broken default.
    return undefined;
  }
}

export function listProviders(settings: ModelSettings, env: Environment): ProviderListing[] {
  const chosen = defaultVendor(settings, env);
  return vendors.map((vendor) => {
    const defaultModel = modelOf(vendor, settings);
    return {
      vendor: vendor.id,
      label: vendor.label,
      authMethods: vendor.selfHosted ? ['none', 'api_key'] : vendor.login ? ['api_key', 'login'] : ['api_key'],
      configured: isConfigured(vendor, settings, env),
      default: vendor.id === chosen,
      defaultModel,
      models: [...new Set([defaultModel, vendor.defaultModel, ...vendor.alternatives])].filter(
        (model) => model !== null,
      ),
    };
  });
}

/** Every key in the settings and the environment, in use or not, for masking. */
export function configuredKeys(settings: ModelSettings, env: Environment): string[] {
  return [...new Set(vendors.flatMap((vendor) => keysOf(vendor, settings, env)))];
}
