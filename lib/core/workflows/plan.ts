// What the plans of all workflows have in common.
import * as z from 'zod/mini';
import { systemText } from '../tools/parameters.ts';

interface Step {
  id: string;
  depends_on: string[];
}

export const text = (maxChars: number) =>
  systemText.check(
    z.trim(),
    z.refine((value) => value !== '', 'must not be empty'),
    z.maxLength(maxChars),
  );

export const title = text(200).check(z.overwrite((value) => value.replace(/\s+/g, ' ')));

/** Ids end up in branch names. */
const id = z
  .string()
  .check(z.refine((value) => /^[A-Za-z0-9][\w-]{0,31}$/.test(value), 'must be up to 32 letters, digits, - or _'));

export const stepFields = {
  id: id.check(z.describe('Short and unique, such as S1')),
  title,
  depends_on: z._default(z.array(z.string()), []).check(z.describe('Ids that must be finished first')),
};

/** From one to `max` steps that can all be reached. */
export function steps<Item extends z.ZodMiniType<Step>>(step: Item, max: number): z.ZodMiniArray<Item> {
  return z.array(step).check(z.minLength(1), z.maxLength(max), (context) => {
    const message = context.issues.length === 0 && orderProblem(context.value);
    if (message) context.issues.push({ code: 'custom', input: context.value, message });
  });
}

function orderProblem(all: Step[]): string | undefined {
  const ids = all.map((step) => step.id);
  const repeated = ids.find((one, index) => ids.indexOf(one) !== index);
  if (repeated) return `has the id ${repeated} twice`;
  const unknown = all.flatMap((step) => step.depends_on).find((one) => !ids.includes(one));
  if (unknown !== undefined) return `depends on ${JSON.stringify(unknown)}, which is not one of its ids`;
  const reached = new Set<string>();
  for (const _round of all) {
    for (const step of all) if (step.depends_on.every((one) => reached.has(one))) reached.add(step.id);
  }
  const stuck = ids.filter((one) => !reached.has(one));
  return stuck.length > 0 ? `has a circle of dependencies, so ${stuck.join(', ')} could never start` : undefined;
}
