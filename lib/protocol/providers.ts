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

export const providerMethods = {
  'provider.list': returns<ProviderListing[]>()(z.object({})),
  /** Saves a vendor's settings and makes it the default. Open sessions without a model pick it up. */
  'provider.setup': returns<{ vendor: string; model: string; path: string }>()(
    z.object({
      vendor: z.string(),
      key: z.optional(z.string()),
      model: z.optional(z.string()),
      baseUrl: z.optional(z.string()),
    }),
  ),
  /** Whether the user's settings have each category of tools on. */
  'tools.categories': returns<Record<string, boolean>>()(z.object({})),
  'tools.setup': returns()(z.object({ enabled: z.array(z.string()).check(z.minLength(1)) })),
  /** Spells out every default in the user's settings, and keeps what is set. */
  'settings.writeDefaults': returns<{ path: string }>()(z.object({})),
  /** Profiles, then the models that the endpoint reports, then the current one. */
  'model.options': returns<ModelOption[]>()(z.object({ sessionId: z.string() })),
};
