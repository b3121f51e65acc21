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
      '--login': 'sign in with a browser in place of a key',
    },
    load: () => import('./provider.ts'),
  },
  {
    name: 'search',
    options: {
      '--search-provider <id>': 'who answers web searches',
      '--search-key <key>': 'its API key',
      '--search-url <url>': 'the address of your SearXNG',
    },
    load: () => import('./search.ts'),
  },
  {
    name: 'audio',
    options: { '--stt <backend>': 'what turns speech into text', '--tts <backend>': 'what reads aloud' },
    load: () => import('./audio.ts'),
  },
  {
    name: 'tools',
    options: { '--tools <a,-b>': 'turn the tool category a on and b off' },
    load: () => import('./tools.ts'),
  },
];
