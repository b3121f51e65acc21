import { sections } from '../setup/sections.ts';
import type { Subcommand } from '../subcommand.ts';

export const setup: Subcommand = {
  name: 'setup',
  operands: '[section]',
  summary: `choose a model, or set up one section: ${sections.map(({ name }) => name).join(', ')}`,
  options: Object.assign(
    { '--full': 'ask about every section', '--blank': 'ask nothing, and write out the default settings' },
    ...sections.map(({ options }) => options),
    { '--check': 'with --vendor: save only if one short request works' },
  ),
  run: async (invocation) => (await import('../setup/run.ts')).runSetup(invocation),
};
