const COMPARED_CHARS = 200;

function pairsOf(text: string): Set<number> {
  const padded = ` ${text.slice(0, COMPARED_CHARS).toLowerCase()} `;
  const pairs = new Set<number>();
  for (let i = 1; i < padded.length; i++) pairs.add((padded.charCodeAt(i - 1) << 15) ^ padded.charCodeAt(i));
  return pairs;
}

/** Scores texts from 0 to 1 by the share of neighbouring letters that they have in common with `wanted`. */
export function similarityTo(wanted: string): (text: string) => number {
  const wantedPairs = pairsOf(wanted);
  return (text) => {
    const pairs = pairsOf(text);
    let common = 0;
    for (const pair of pairs) if (wantedPairs.has(pair)) common++;
    return (2 * common) / (pairs.size + wantedPairs.size);
  };
}
