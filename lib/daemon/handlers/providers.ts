import type { SignIn } from '../../core/login/sign-in.ts';
import { listProviders } from '../../core/providers/selection.ts';
import { modelOptions } from '../../core/session/model-options.ts';
import { realWorkdir } from '../../core/session/workdir.ts';
import type { SettingsStore } from '../../core/settings/settings-store.ts';
import type { VendorSetup } from '../../core/settings/setup.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Profiles, VendorDraft } from '../../protocol/providers.ts';
import type { Connection } from '../connection.ts';
import type { Call, Handlers } from '../dispatch.ts';

type ProfileCode = typeof import('../../core/settings/profiles.ts');

const loadSetup = (): Promise<typeof import('../../core/settings/setup.ts')> => import('../../core/settings/setup.ts');
const signIns = new WeakMap<Connection, SignIn>();

async function setupOf(draft: VendorDraft, { daemon, client }: Call): Promise<VendorSetup> {
  return new (await loadSetup()).VendorSetup(daemon.core.settings, draft, client.env, signIns.get(client));
}

async function changeProfiles(
  { daemon }: Call,
  change: (profiles: ProfileCode, store: SettingsStore) => Promise<void>,
): Promise<Profiles> {
  const profiles = await import('../../core/settings/profiles.ts');
  await change(profiles, daemon.core.settings);
  return profiles.listProfiles(daemon.core.settings.own());
}

export const providerHandlers = {
  'provider.list': (_params, { daemon, client }) => listProviders(daemon.core.settings.own(), client.env),

  async 'provider.setup'(draft, call) {
    const saved = await (await setupOf(draft, call)).save();
    for (const { session } of call.client.attachments.values()) session.followSettings();
    return saved;
  },

  'provider.discover': async (_params, { daemon, client }) =>
    (await loadSetup()).discover(daemon.core.settings, client.env),
  'provider.models': async (draft, call) => (await setupOf(draft, call)).models(),
  'provider.check': async (draft, call) => (await setupOf(draft, call)).check(),

  async 'provider.startLogin'(params, { daemon, client }) {
    const { startSignIn } = await import('../../core/login/sign-in.ts');
    const signIn = await startSignIn(daemon.core.settings.logins, params, client.env);
    signIns.set(client, signIn);
    return signIn.page;
  },

  'provider.finishLogin'(params, { client }) {
    const signIn = signIns.get(client);
    if (!signIn) throw new SnowpeaError('not_found', 'No sign-in has begun. Run: snowpea provider login VENDOR');
    return signIn.finish(params);
  },

  'provider.logout': async ({ vendor }, { daemon, client }) =>
    (await import('../../core/login/sign-in.ts')).signOut(daemon.core.settings.logins, vendor, client.env),

  'tools.categories': async (_params, { daemon }) => (await loadSetup()).toolCategories(daemon.core.settings),
  'tools.setup': async ({ enabled }, { daemon }) => (await loadSetup()).setUpTools(daemon.core.settings, enabled),
  'settings.writeDefaults': async (_params, { daemon }) => (await loadSetup()).writeDefaults(daemon.core.settings),

  'model.profiles': async ({ workdir }, { daemon }) =>
    (await import('../../core/settings/profiles.ts')).listProfiles(
      daemon.core.settings.effective(realWorkdir(workdir)),
    ),
  'model.add': ({ profile, ref }, call) => changeProfiles(call, (code, store) => code.addProfile(store, profile, ref)),
  'model.remove': ({ profile }, call) => changeProfiles(call, (code, store) => code.removeProfile(store, profile)),
  'model.default': ({ profile }, call) => changeProfiles(call, (code, store) => code.setDefaultProfile(store, profile)),
  'model.assign': ({ agent, profile }, call) =>
    changeProfiles(call, (code, store) => code.assignProfile(store, agent, profile)),
  'model.options': ({ sessionId }, { client }) => modelOptions(client.attachment(sessionId).session),

  'doctor.examine': async (params, { daemon, client }) =>
    (await import('../../core/doctor/examine.ts')).examine({ ...params, core: daemon.core, env: client.env }),
} satisfies Partial<Handlers>;
