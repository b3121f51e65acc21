import type { Place } from '../../core/commands/command.ts';
import type { Marketplaces } from '../../core/extensions/install/marketplaces.ts';
import { realWorkdir } from '../../core/session/workdir.ts';
import type { Call, Handlers } from '../dispatch.ts';

const placeOf = (workdir: string, { daemon: { core }, client: { env } }: Call): Place => ({
  core,
  workdir: realWorkdir(workdir),
  env,
});

async function marketplacesAt(workdir: string, call: Call): Promise<Marketplaces> {
  return new (await import('../../core/extensions/install/marketplaces.ts')).Marketplaces(placeOf(workdir, call));
}

const search = () => import('../../core/extensions/install/search.ts');
const install = () => import('../../core/extensions/install/install.ts');

export const skillHandlers = {
  'skill.list': async ({ workdir }, call) => (await search()).listSkills(placeOf(workdir, call)),

  'skill.search': async ({ workdir, query }, call) => (await search()).searchSkills(query, placeOf(workdir, call)),

  'skill.install': async ({ workdir, source }, call) => (await install()).installPlugin(source, placeOf(workdir, call)),

  async 'skill.remove'({ name }, { daemon }) {
    await (await install()).removePlugin(name, daemon.core.home);
    await daemon.core.mcp.prune();
    return null;
  },

  'marketplace.list': async ({ workdir }, call) => (await marketplacesAt(workdir, call)).listings(),

  async 'marketplace.add'({ workdir, source }, call) {
    const { offersOf } = await import('../../core/extensions/install/offers.ts');
    const marketplace = await (await marketplacesAt(workdir, call)).add(source);
    const warnings: string[] = [];
    return { name: marketplace.name, plugins: offersOf(marketplace, warnings).map(({ spec }) => spec), warnings };
  },

  async 'marketplace.update'({ workdir }, call) {
    const marketplaces = await marketplacesAt(workdir, call);
    return { updated: (await marketplaces.openAll(true)).map(({ name }) => name), warnings: marketplaces.warnings };
  },

  async 'marketplace.remove'({ workdir, name }, call) {
    await (await marketplacesAt(workdir, call)).remove(name);
    return null;
  },
} satisfies Partial<Handlers>;
