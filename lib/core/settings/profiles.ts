import { SnowpeaError } from '../../protocol/errors.ts';
import type { Profiles } from '../../protocol/providers.ts';
import { findVendor, vendorNamed } from '../providers/vendors.ts';
import type { Settings } from './schema.ts';
import type { SettingsStore } from './settings-store.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;
/** A plugin's agent is called `plugin:name`. */
const AGENT_NAME = /^[\p{L}\p{N}][\p{L}\p{N}.:_-]{0,127}$/u;
const INHERIT = 'inherit';

const refuse = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);

function requireProfile({ global }: SettingsStore, name: string): void {
  const known = Object.keys(global.read().models.profiles);
  if (known.includes(name)) return;
  const others = known.length > 0 ? `Use one of: ${known.join(', ')}. Or add` : 'Add';
  throw new SnowpeaError(
    'not_found',
    `Your settings have no profile "${name}". ${others} it: snowpea model add NAME VENDOR:MODEL`,
  );
}

export function listProfiles({ models, agents }: Settings): Profiles {
  const profiles = Object.entries(models.profiles).map(([id, { provider, model }]) => ({
    id,
    provider,
    model: model ?? null,
    default: id === models.default,
  }));
  return { default: models.default ?? null, profiles, agents: agents.models };
}

export function addProfile({ global }: SettingsStore, name: string, ref: string): Promise<void> {
  if (!NAME.test(name)) throw refuse('Name the profile with up to 64 letters, digits, dots, dashes or underscores.');
  if (findVendor(name) || name === INHERIT) throw refuse(`"${name}" already has a meaning. Choose another name.`);
  const [typedVendor = '', ...rest] = ref.split(':');
  const vendor = vendorNamed(typedVendor);
  const model = rest.join(':').trim();
  if (!model) throw refuse(`Name the model too, as in ${vendor.id}:${vendor.defaultModel ?? 'MODEL'}.`);
  return global.update((stored) => {
    const profiles = { ...stored.models?.profiles, [name]: { provider: vendor.id, model } };
    stored.models = { ...stored.models, profiles };
  });
}

/** What pointed at the profile goes with it, or every new session would fail. */
export function removeProfile(store: SettingsStore, name: string): Promise<void> {
  requireProfile(store, name);
  return store.global.update(({ models, agents }) => {
    delete models?.profiles?.[name];
    if (models?.default === name) delete models.default;
    for (const [agent, profile] of Object.entries(agents?.models ?? {})) {
      if (profile === name) delete agents?.models?.[agent];
    }
  });
}

export function setDefaultProfile(store: SettingsStore, name: string): Promise<void> {
  requireProfile(store, name);
  return store.global.update((stored) => {
    stored.models = { ...stored.models, default: name };
  });
}

export function assignProfile(store: SettingsStore, agent: string, name: string): Promise<void> {
  if (!AGENT_NAME.test(agent)) throw refuse(`"${agent}" cannot be the name of an agent.`);
  if (name !== INHERIT) requireProfile(store, name);
  return store.global.update((stored) => {
    const models = { ...stored.agents?.models, [agent]: name };
    if (name === INHERIT) delete models[agent];
    stored.agents = { ...stored.agents, models };
  });
}
