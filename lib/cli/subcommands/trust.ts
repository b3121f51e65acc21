import { oneLine } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const trust: Subcommand = {
  name: 'trust',
  summary: "activate this project's own settings as they stand now",
  options: { '--revoke': 'make them inactive again' },
  async run({ daemon, workdir, flags }) {
    const client = await daemon();
    if (flags.isOn('revoke')) {
      await client.call('project.distrust', { workdir });
      return { json: { trusted: [] }, prose: () => `The settings of ${oneLine(workdir)} are inactive again.` };
    }
    const result = await client.call('project.trust', { workdir });
    const lines = result.trusted.map((line) => `  ${oneLine(line)}`);
    const heading = `${lines.length > 0 ? 'Now trusted' : 'Nothing is waiting for trust'} in ${oneLine(workdir)}`;
    return { json: result, prose: () => [heading, ...lines].join('\n') };
  },
};
