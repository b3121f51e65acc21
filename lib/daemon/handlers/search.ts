import { listSearchProviders } from '../../core/web/search/providers.ts';
import { setUpSearch } from '../../core/web/search/setup.ts';
import type { Handlers } from '../dispatch.ts';

export const searchHandlers = {
  'search.providers': (_params, { daemon, client }) =>
    listSearchProviders(daemon.core.settings.global.read().search, client.env),

  'search.setup': (params, { daemon, client }) => setUpSearch(daemon.core.settings, params, client.env),
} satisfies Partial<Handlers>;
