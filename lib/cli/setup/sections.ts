import type { Section } from './section.ts';

/** In the order of `setup --full`. Plain `setup` asks the first. */
export const sections: Section[] = [
  {
    name: 'provider',
    options: {
      '--vendor <id>': 'a vendor from `snowpea provider list`',
      '--key <key>': 'its API key',
      '--model <id>': 'the model; required for local',
      '--base-url <url>': 'another address for its API',
    },
    load: () => import('./provider.ts'),
  },
  {
    name: 'tools',
    options: { '--tools <a,-b>': 'turn the tool category a on and b off' },
    load: () => import('./tools.ts'),
  },
];
