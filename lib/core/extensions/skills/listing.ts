// What the model is told of the skills: names and descriptions, within a budget.
import { head } from '../../tools/bounds.ts';
import type { Library } from '../library.ts';

/** Descriptions by name. */
export type Offer = Map<string, string>;

const BUDGET_BYTES = 16_000;
/** Descriptions are cut to the first of these lengths at which all fit. */
const DESCRIPTION_CHARS = [1024, 500, 250, 160, 100, 60, 40, 20, 0];

export function offerOf(library: Library): Offer {
  const usable = library.list().filter(({ definition }) => definition.kind !== 'agent' && definition.modelInvocable);
  // Nearest first: when not all fit, the project's are kept.
  return new Map(usable.reverse().map(({ name, definition }) => [name, definition.description]));
}

export function describeOffer(offer: Offer): string {
  const linesAt = (chars: number): string[] =>
    Array.from(offer, ([name, description]) => {
      const shown = description.length > chars ? `${head(description, chars)}…` : description;
      // A description cannot close the tag that it stands in.
      return chars > 0 && shown ? `- ${name}: ${shown.replaceAll('</', '< /')}` : `- ${name}`;
    });
  const sizeAt = (chars: number): number => {
    let size = 0;
    for (const [name, { length }] of offer) size += name.length + Math.min(length, chars);
    return size;
  };
  for (const chars of DESCRIPTION_CHARS) {
    const text = sizeAt(chars) <= BUDGET_BYTES ? linesAt(chars).join('\n') : undefined;
    if (text !== undefined && Buffer.byteLength(text) <= BUDGET_BYTES) return text;
  }
  let room = BUDGET_BYTES;
  const kept = linesAt(0).filter((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room >= 0;
  });
  return `${kept.join('\n')}\n…and ${offer.size - kept.length} more; give the skill tool a keyword to find them.`;
}

/** Empty when nothing differs. */
export function describeChanges(before: Offer, now: Offer): string {
  const added = new Map([...now].filter(([name, description]) => before.get(name) !== description));
  const gone = [...before.keys()].filter((name) => !now.has(name));
  return [
    added.size > 0 && `New or changed skills:\n${describeOffer(added)}`,
    gone.length > 0 && `Skills that are gone: ${head(gone.join(', '), BUDGET_BYTES)}`,
  ]
    .filter(Boolean)
    .join('\n');
}
