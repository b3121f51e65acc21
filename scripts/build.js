// Builds dist/: one small launcher, and CommonJS bundles that it loads through V8's code cache.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { buildIdFile, root, sourceHash } from './checkout.js';
import { trimUndici } from './trim-undici.js';

/** Libraries with a bundle of their own, read from disk only when the code that imports them first runs. */
const LIBRARIES = [
  '@modelcontextprotocol/client',
  'atomically',
  'chokidar',
  'diff',
  'htmlparser2',
  'jose',
  'js-yaml',
  'jsonc-parser',
  'marked',
  'picomatch',
  'proper-lockfile',
  'string-width',
  'sugar-high/core',
  'sugar-high/lang',
  'unbash',
  'undici',
  'undici/lib/dispatcher/agent.js',
  'wrap-ansi',
];
const PROGRAMS = {
  cli: 'lib/cli/main.ts',
  tui: 'lib/tui/main.ts',
  daemon: 'lib/daemon/main.ts',
  search: 'lib/core/web/search/trial.ts',
};
/** Worker threads and helper processes have no launcher, so each holds its own libraries. */
const WORKERS = {
  'page-thread': 'lib/core/web/extract/page-thread.ts',
  'image-process': 'lib/core/attachments/image-process.ts',
};

const dist = join(root, 'dist');
const { version, dependencies, optionalDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const id = sourceHash();
const bundleName = (library) => library.replace('@', '').replace(/\W+/g, '-');

/** Replaces imports of other bundles with a call to the launcher's loader. */
const linkBundles = (self) => ({
  name: 'link-bundles',
  setup(plugin) {
    plugin.onResolve({ filter: /\/tui\/main\.ts$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: 'snowpea:tui', external: true },
    );
    plugin.onResolve({ filter: /\/search\/trial\.ts$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: 'snowpea:search', external: true },
    );
    plugin.onResolve({ filter: /^[^./]/ }, ({ path }) => {
      if (path.startsWith('snowpea:')) return { path, external: true };
      return LIBRARIES.includes(path) && path !== self ? { path, namespace: 'library' } : undefined;
    });
    plugin.onLoad({ filter: /./, namespace: 'library' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name) && name !== 'default');
      const contents = `const library = require('snowpea:${bundleName(path)}');
        export const { ${names.join(', ')} } = library;
        export default library.default ?? library;`;
      return { contents };
    });
  },
});

/** The theme decides on colour itself, and chalk's own guess would load node:os before the first frame. */
const skipColourGuess = {
  name: 'skip-colour-guess',
  setup(plugin) {
    plugin.onLoad({ filter: /chalk[\\/].*supports-color[\\/]index\.js$/ }, () => ({ contents: 'export default {};' }));
  },
};

async function bundle(name, entry) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    minify: !process.env.SNOWPEA_READABLE_BUILD,
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    mainFields: ['module', 'main'],
    // `import()` does not work in a script that comes from the code cache.
    supported: { 'dynamic-import': false },
    external: Object.keys({ ...dependencies, ...optionalDependencies }),
    define: { BUILD: JSON.stringify({ version, id }), 'import.meta.filename': '__filename' },
    legalComments: 'eof',
    plugins: name in WORKERS ? [] : [linkBundles(entry), trimUndici(entry), skipColourGuess],
  });
  // esbuild leaves regular expressions as they are, and one wide character would double a bundle's size in memory.
  const text = outputFiles[0].text.replace(
    /[^\0-\x7f]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  // The first line keys the code cache.
  return { name, text: `//${createHash('sha256').update(text).digest('hex').slice(0, 16)}\n${text}` };
}

const bundles = await Promise.all([
  bundle('launcher', 'lib/launcher/main.ts'),
  ...Object.entries({ ...PROGRAMS, ...WORKERS }).map(([name, entry]) => bundle(name, entry)),
  ...LIBRARIES.map((library) => bundle(bundleName(library), library)),
]);
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const { name, text } of bundles) writeFileSync(join(dist, `${name}.cjs`), text);
writeFileSync(buildIdFile, id);
