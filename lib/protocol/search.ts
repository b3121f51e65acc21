import * as z from 'zod/mini';
import { returns } from './method.ts';

export interface SearchProviderListing {
  provider: string;
  label: string;
  /** What `search.setup` must be given, unless the provider is configured already. */
  needs: 'nothing' | 'key' | 'baseUrl';
  /** The environment variable that can supply it instead. */
  variable: string | null;
  paid: boolean;
  configured: boolean;
  default: boolean;
}

export const searchMethods = {
  'search.providers': returns<SearchProviderListing[]>()(z.object({})),
  /** Saves a search provider's settings and makes it the first choice. Sends no query. */
  'search.setup': returns<{ provider: string; path: string }>()(
    z.object({ provider: z.string(), key: z.optional(z.string()), baseUrl: z.optional(z.string()) }),
  ),
};
