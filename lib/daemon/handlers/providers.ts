import { listProviders } from '../../core/providers/selection.ts';
import { modelOptions } from '../../core/session/model-options.ts';
import type { Handlers } from '../dispatch.ts';

const setup = () => import('../../core/settings/setup.ts');

export const providerHandlers = {
  'provider.list': (_params, { daemon, client }) => listProviders(daemon.core.settings.global.read(), client.env),

  async 'provider.setup'(params, { daemon: { core }, client }) {
    const saved = await (await setup()).setUpVendor(core.settings, params, client.env);
    for (const { session } of client.attachments.values()) session.followSettings();
    return saved;
  },

  'tools.categories': async (_params, { daemon }) => (await setup()).toolCategories(daemon.core.settings),
  'tools.setup': async ({ enabled }, { daemon }) => (await setup()).setUpTools(daemon.core.settings, enabled),
  'settings.writeDefaults': async (_params, { daemon }) => (await setup()).writeDefaults(daemon.core.settings),

  'model.options': ({ sessionId }, { client }) => modelOptions(client.attachment(sessionId).session),
} satisfies Partial<Handlers>;
