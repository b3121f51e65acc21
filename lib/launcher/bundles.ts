import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { turnOffOptimiserSoon, withDefaultFlags } from './optimiser.ts';

const BUNDLE_PREFIX = 'snowpea:';

interface LoadedBundle {
  module: { exports: unknown };
  script: Script;
  cacheName: string;
  /** Size of the cache that V8 accepted; 0 without one. */
  cachedBytes: number;
}

/** Loads the bundles in `dist/` through V8's code cache, and saves that cache at exit, after real use. */
export function createBundleLoader(home: string): (name: string) => unknown {
  const cacheFolder = join(home, 'cache', `code-${process.version}-${process.arch}`);
  const loaded = new Map<string, LoadedBundle>();
  const requireFromBundle = (id: string): unknown =>
    id.startsWith(BUNDLE_PREFIX) ? load(id.slice(BUNDLE_PREFIX.length)) : require(id);

  function load(name: string): unknown {
    const known = loaded.get(name);
    if (known) return known.module.exports;
    const filename = join(dirname(import.meta.filename), `${name}.cjs`);
    // Bundles are ASCII.
    const source = readFileSync(filename, 'latin1');
    // V8 checks only the length of the source, so the name carries the hash from the bundle's first line.
    const cacheName = `${name}.${source.slice(2, source.indexOf('\n'))}`;
    const cachedData = readCache(join(cacheFolder, cacheName));
    const wrapped = `(function(module,exports,require,__filename){${source}\n})`;
    const script = withDefaultFlags(() => new Script(wrapped, { filename, cachedData }));
    const module = { exports: {} };
    const cachedBytes = script.cachedDataRejected ? 0 : (cachedData?.length ?? 0);
    loaded.set(name, { module, script, cacheName, cachedBytes });
    if (name === 'tui') turnOffOptimiserSoon();
    script.runInThisContext()(module, module.exports, requireFromBundle, filename);
    return module.exports;
  }

  process.once('exit', () => {
    // Nobody waits for these two to exit, so they can check whether this run compiled more than the cache holds.
    const unhurried = loaded.has('daemon') || loaded.has('tui');
    for (const [name, bundle] of loaded) {
      if (bundle.cachedBytes === 0 || unhurried) saveCache(cacheFolder, name, bundle);
    }
  });
  return load;
}

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function saveCache(folder: string, name: string, { script, cacheName, cachedBytes }: LoadedBundle): void {
  const data = withDefaultFlags(() => script.createCachedData());
  if (data.length < cachedBytes * 1.05) return;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const old of readdirSync(folder)) if (old.startsWith(`${name}.`)) rmSync(join(folder, old), { force: true });
    // A damaged cache aborts the process that reads it, so only a whole, flushed file gets the real name.
    const temporary = join(folder, `${cacheName}.${process.pid}`);
    writeFileSync(temporary, data, { mode: 0o600, flush: true });
    renameSync(temporary, join(folder, cacheName));
  } catch {
    // A home that cannot be written only makes the next start slower.
  }
}
