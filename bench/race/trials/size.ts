import { execFileSync } from 'node:child_process';
import type { Trial } from '../trial.ts';

export const size: Trial<'installed'> = {
  name: 'size',
  samples: 1,
  rows: { installed: { label: 'Installed, MB', target: { atMost: 35 } } },
  async sample({ installation }) {
    const usage = execFileSync('du', ['-sb', installation.nodeModules], { encoding: 'utf8' });
    return { installed: Number.parseInt(usage, 10) / 2 ** 20 };
  },
};
