import { EXIT } from '../exit-codes.ts';
import { oneLine } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const searchTest: Subcommand = {
  name: 'search test',
  operands: '<...query>',
  summary: 'run one web search, and show who answered and who was skipped',
  async run({ home, operands }) {
    const { trySearch } = await import('../../core/web/search/trial.ts');
    const query = operands.join(' ');
    const { outcome, text } = await trySearch(home, process.env, query);
    const ok = outcome.provider !== null;
    return {
      json: { ok, query, ...outcome },
      prose: () => [...(ok ? [] : ['No search provider had results.']), ...text.split('\n').map(oneLine)].join('\n'),
      exitCode: ok ? EXIT.ok : EXIT.usage,
    };
  },
};
