import type { Trial } from '../trial.ts';

export const version: Trial<'version'> = {
  name: 'version',
  samples: 15,
  rows: { version: { label: '`--version`, ms', target: { ofBareNode: 1.15 } } },
  async sample(seat) {
    const { ms, stdout } = await seat.run(['--version']);
    if (!stdout.includes(seat.installation.version)) throw new Error(`printed another version: ${stdout}`);
    if (seat.contestant.release) return { version: ms };
    return { version: ms, bareNode: (await seat.run(['-e', '0'], 'node')).ms };
  },
};
