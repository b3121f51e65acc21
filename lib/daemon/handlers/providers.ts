import { listProviders } from '../../core/providers/selection.ts';
import { modelOptions } from '../../core/session/model-options.ts';
import { setUpVendor } from '../../core/settings/setup.ts';
import type { Handlers } from '../dispatch.ts';

export const providerHandlers = {
  'provider.list': (_params, { daemon, client }) => listProviders(daemon.core.settings.global.read(), client.env),

  async 'provider.setup'(params, { daemon: { core }, client }) {
    const saved = await setUpVendor(core.settings, params, client.env);
    for (const { session } of client.attachments.values()) session.followSettings();
    return saved;
  },

  'model.options': ({ sessionId }, { client }) => modelOptions(client.attachment(sessionId).session),
} satisfies Partial<Handlers>;
