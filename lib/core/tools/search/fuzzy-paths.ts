interface Ranked {
  path: string;
  rank: number;
}

/** Kinds of match, best first. Within a kind, shallow and then short paths win. */
const EXACT_NAME = 0;
const NAME_START = 1;
const IN_NAME = 2;
const IN_PATH = 3;
const SCATTERED_IN_NAME = 4;
const SCATTERED = 5;
const KIND = 2 ** 22;
const DEPTH = 2 ** 13;

/** One bit for each letter present, which rules out most paths without reading them. */
function lettersOf(text: string): number {
  let bits = 0;
  for (let i = 0; i < text.length; i++) bits |= 1 << (text.charCodeAt(i) % 30);
  return bits;
}

function holdsInOrder(text: string, query: string, from: number): boolean {
  let found = 0;
  for (let i = from; i < text.length && found < query.length; i++) {
    if (text.charCodeAt(i) === query.charCodeAt(found)) found++;
  }
  return found === query.length;
}

/** macOS keeps some names decomposed, while keyboards send composed text. */
const fold = (text: string): string => text.toLowerCase().normalize();

/** Paths ranked against what a person has typed so far. Parallel arrays keep 100,000 of them small and quick. */
export class FuzzyPaths {
  readonly #paths: string[] = [];
  readonly #folded: string[] = [];
  readonly #letters: number[] = [];
  readonly #nameStarts: number[] = [];
  readonly #baseRanks: number[] = [];

  add(path: string): void {
    const folded = fold(path);
    const nameStart = folded.lastIndexOf('/', folded.length - 2) + 1;
    let depth = 0;
    for (let i = 0; i < nameStart; i++) if (folded[i] === '/') depth++;
    const hidden = folded[nameStart] === '.' ? DEPTH / 2 : 0;
    this.#paths.push(path);
    this.#folded.push(folded);
    this.#letters.push(lettersOf(folded));
    this.#nameStarts.push(nameStart);
    this.#baseRanks.push(depth * DEPTH + hidden + path.length);
  }

  best(typed: string, limit: number): string[] {
    const query = fold(typed).replace(/^\.\//, '');
    const letters = lettersOf(query);
    const best: Ranked[] = [];
    let worst = Infinity;
    for (let i = 0; i < this.#paths.length; i++) {
      if (((this.#letters[i] as number) & letters) !== letters) continue;
      const base = this.#baseRanks[i] as number;
      const rank =
        base +
        KIND * kindOfMatch(this.#folded[i] as string, this.#nameStarts[i] as number, query, (worst - base) / KIND);
      if (rank > worst || rank === Infinity) continue;
      const path = this.#paths[i] as string;
      let at = best.length;
      while (at > 0 && comesBefore(rank, path, best[at - 1] as Ranked)) at--;
      if (at >= limit) continue;
      best.splice(at, 0, { path, rank });
      if (best.length > limit) best.pop();
      if (best.length === limit) worst = (best[limit - 1] as Ranked).rank;
    }
    return best.map(({ path }) => path);
  }
}

const comesBefore = (rank: number, path: string, other: Ranked): boolean =>
  rank < other.rank || (rank === other.rank && path < other.path);

/** Infinite for no match. Kinds after `worstUseful` are not tried. */
function kindOfMatch(path: string, nameStart: number, query: string, worstUseful: number): number {
  if (query === '') return NAME_START;
  // A query with a slash names folders as well, so it is held against the whole path.
  const start = query.includes('/') ? 0 : nameStart;
  if (path.startsWith(query, start)) {
    const next = path[start + query.length];
    return next === undefined || next === '.' || next === '/' ? EXACT_NAME : NAME_START;
  }
  if (worstUseful < IN_NAME) return Infinity;
  if (path.includes(query)) return path.includes(query, start) ? IN_NAME : IN_PATH;
  if (worstUseful < SCATTERED_IN_NAME || !holdsInOrder(path, query, 0)) return Infinity;
  return holdsInOrder(path, query, nameStart) ? SCATTERED_IN_NAME : SCATTERED;
}
