import * as z from 'zod/mini';
import { returns } from './method.ts';

export interface ProviderListing {
  vendor: string;
  label: string;
  authMethods: string[];
  configured: boolean;
  default: boolean;
  /** Null when the user has to name one, as for `local`. */
  defaultModel: string | null;
  models: string[];
}

/** One row of the model picker; `/model <ref>` selects it. */
export interface ModelOption {
  ref: string;
  detail: string;
  current: boolean;
}

export type Credential = { source: 'login' | 'settings' } | { source: 'environment'; variable: string };

export interface LocalServer {
  baseUrl: string;
  models: string[];
}

/** Why a trial request failed. */
export interface ProbeFailure {
  cause: 'auth' | 'quota' | 'unknown_model' | 'unreachable' | 'other';
  message: string;
}

export interface Profiles {
  default: string | null;
  profiles: { id: string; provider: string; model: string | null; default: boolean }[];
  /** Profiles by the agent that uses them. */
  agents: Record<string, string>;
}

/** Changes to one vendor's settings. What is left out stays as it is. */
const draft = z.object({
  vendor: z.string(),
  key: z.optional(z.string()),
  model: z.optional(z.string()),
  baseUrl: z.optional(z.string()),
  /**
   * What to use in place of `key`: the sign-in that this client has just finished, the stored key (which signs out),
   * or the environment (which also removes the stored key).
   */
  use: z.optional(z.enum(['login', 'settings', 'environment'])),
});
export type VendorDraft = z.infer<typeof draft>;

export const providerMethods = {
  'provider.list': returns<ProviderListing[]>()(z.object({})),
  /** Saves a vendor's settings and makes it the default. Open sessions without a model pick it up. */
  'provider.setup': returns<{ vendor: string; model: string; path: string; signedOut?: true; keyRemoved?: true }>()(
    draft,
  ),
  /** By vendor: its saved address, and where its key could come from, starting with the one in use. */
  'provider.discover': returns<{
    vendors: Record<string, { baseUrl: string; credentials: Credential[] }>;
    servers: LocalServer[];
  }>()(z.object({})),
  /** The models that the endpoint would report with the draft saved. Empty when it does not say. */
  'provider.models': returns<string[]>()(draft),
  /** Makes one real request as if the draft were saved. Null when the model answers. */
  'provider.check': returns<ProbeFailure | null>()(draft),
  /** `port` is where the client waits on 127.0.0.1 for the browser. Without it, the user pastes the answer. */
  'provider.startLogin': returns<{ url: string; paste: 'code' | 'address' }>()(
    z.object({ vendor: z.string(), port: z.optional(z.int()) }),
  ),
  /** After `invalid_params` the answer was not this attempt's, and another may follow. */
  'provider.finishLogin': returns<{ account: string | null }>()(
    z.object({ answer: z.string(), save: z.optional(z.boolean()) }),
  ),
  'provider.logout': returns<{ vendor: string; signedOut: boolean; revoked: boolean }>()(
    z.object({ vendor: z.string() }),
  ),
  'model.profiles': returns<Profiles>()(z.object({ workdir: z.string() })),
  /** These four change the user's own settings, and return the profiles there. */
  'model.add': returns<Profiles>()(z.object({ profile: z.string(), ref: z.string() })),
  'model.remove': returns<Profiles>()(z.object({ profile: z.string() })),
  'model.default': returns<Profiles>()(z.object({ profile: z.string() })),
  'model.assign': returns<Profiles>()(z.object({ agent: z.string(), profile: z.string() })),
  /** Whether the user's settings have each category of tools on. */
  'tools.categories': returns<Record<string, boolean>>()(z.object({})),
  'tools.setup': returns()(z.object({ enabled: z.array(z.string()).check(z.minLength(1)) })),
  /** Spells out every default in the user's settings, and keeps what is set. */
  'settings.writeDefaults': returns<{ path: string }>()(z.object({})),
  /** Profiles, then the models that the endpoint reports, then the current one. */
  'model.options': returns<ModelOption[]>()(z.object({ sessionId: z.string() })),
};
