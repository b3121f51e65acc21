import type { Backend } from '../backends/backend.ts';
import { readRecords } from './capture.ts';
import { FuzzyPaths } from './search/fuzzy-paths.ts';
import { ripgrepCommand } from './search/ripgrep.ts';

const FRESH_MS = 3000;
const KEPT_MS = 60_000;
/** Listing stops here, as when snowpea is started in a home folder. */
const MAX_FILES = 300_000;

interface Listing {
  paths: Promise<FuzzyPaths>;
  /** Infinite while a list is being made. */
  freshUntil: number;
  drop: NodeJS.Timeout;
}

const listings = new Map<string, Listing>();

/** Files and folders (with a trailing slash) for `@` completion, best first. */
export async function findFiles(backend: Backend, workdir: string, query: string, limit: number): Promise<string[]> {
  const key = `${backend.id}:${workdir}`;
  const known = listings.get(key);
  const listing = known ?? {
    paths: listPaths(backend, workdir),
    freshUntil: Infinity,
    drop: setTimeout(() => listings.delete(key), KEPT_MS).unref(),
  };
  listings.set(key, listing);
  listing.drop.refresh();
  if (!known || Date.now() > listing.freshUntil) {
    listing.freshUntil = Infinity;
    // The old list answers until the new one is ready.
    const next = known ? listPaths(backend, workdir) : listing.paths;
    next.then(
      () => Object.assign(listing, { paths: next, freshUntil: Date.now() + FRESH_MS }),
      () => {
        clearTimeout(listing.drop);
        listings.delete(key);
      },
    );
  }
  return (await listing.paths).best(query, limit);
}

async function listPaths(backend: Backend, workdir: string): Promise<FuzzyPaths> {
  const paths = new FuzzyPaths();
  const folders = new Set<string>();
  let files = 0;
  const command = [...(await ripgrepCommand(backend, workdir)), '--files'];
  await readRecords(backend, { command, cwd: workdir }, '\0', (path) => {
    paths.add(path);
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const folder = path.slice(0, end + 1);
      if (folders.has(folder)) break;
      folders.add(folder);
      paths.add(folder);
    }
    return ++files < MAX_FILES;
  });
  return paths;
}
