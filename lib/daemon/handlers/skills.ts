import type { Place } from '../../core/commands/command.ts';
import type { Errand } from '../../core/extensions/install/git.ts';
import type { Marketplaces } from '../../core/extensions/install/marketplaces.ts';
import { realWorkdir } from '../../core/session/workdir.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Call, Handlers } from '../dispatch.ts';

const placeOf = (workdir: string, { daemon: { core }, client: { env } }: Call): Place => ({
  core,
  workdir: realWorkdir(workdir),
  env,
});

/** A fetch must not outlive the client that asked for it, nor the daemon. */
function asErrand<Result>(workdir: string, call: Call, work: (errand: Errand) => Promise<Result>): Promise<Result> {
  const waiting = new AbortController();
  const result = work({ ...placeOf(workdir, call), signal: waiting.signal });
  call.client.onClose(() => {
    waiting.abort(new SnowpeaError('internal', 'The daemon stopped before this was done. Run it again.'));
    return result;
  });
  return result;
}

function withMarketplaces<Result>(
  workdir: string,
  call: Call,
  work: (marketplaces: Marketplaces) => Result | Promise<Result>,
): Promise<Result> {
  return asErrand(workdir, call, async (errand) =>
    work(new (await import('../../core/extensions/install/marketplaces.ts')).Marketplaces(errand)),
  );
}

const search = () => import('../../core/extensions/install/search.ts');
const install = () => import('../../core/extensions/install/install.ts');

export const skillHandlers = {
  'skill.list': async ({ workdir }, call) => (await search()).listSkills(placeOf(workdir, call)),

  'skill.search': ({ workdir, query }, call) =>
    asErrand(workdir, call, async (errand) => (await search()).searchSkills(query, errand)),

  'skill.install': ({ workdir, source }, call) =>
    asErrand(workdir, call, async (errand) => (await install()).installPlugin(source, errand)),

  async 'skill.remove'({ name }, { daemon }) {
    await (await install()).removePlugin(name, daemon.core.home);
    await daemon.core.mcp.prune();
    return null;
  },

  'marketplace.list': ({ workdir }, call) => withMarketplaces(workdir, call, (known) => known.listings()),

  async 'marketplace.add'({ workdir, source }, call) {
    const { offersOf } = await import('../../core/extensions/install/offers.ts');
    const marketplace = await withMarketplaces(workdir, call, (known) => known.add(source));
    const warnings: string[] = [];
    return { name: marketplace.name, plugins: offersOf(marketplace, warnings).map(({ spec }) => spec), warnings };
  },

  'marketplace.update': ({ workdir }, call) =>
    withMarketplaces(workdir, call, async (known) => ({
      updated: (await known.openAll(true)).map(({ name }) => name),
      warnings: known.warnings,
    })),

  async 'marketplace.remove'({ workdir, name }, call) {
    await withMarketplaces(workdir, call, (known) => known.remove(name));
    return null;
  },
} satisfies Partial<Handlers>;
