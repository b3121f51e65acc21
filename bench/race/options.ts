import { parseArgs } from 'node:util';

export interface Options {
  suites: string[];
  only?: string[];
  agents?: string[];
  samples?: number;
}

export function readOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: 'string' }, agents: { type: 'string' }, samples: { type: 'string' } },
  });
  if (values.samples !== undefined && !/^[1-9]\d*$/.test(values.samples)) {
    throw new Error(`--samples needs a whole number above 0, not "${values.samples}".`);
  }
  return {
    suites: positionals,
    only: values.only?.split(','),
    agents: values.agents?.split(','),
    samples: values.samples ? Number(values.samples) : undefined,
  };
}

export function flagsOf({ only, agents, samples }: Options): string[] {
  return Object.entries({ only, agents, samples }).flatMap(([name, value]) => (value ? [`--${name}`, `${value}`] : []));
}

/** The items that an option names, or all of them without it. */
export function choose<Item extends { name: string }>(items: Item[], names: string[] | undefined): Item[] {
  const known = items.map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no "${unknown}". Choose from ${known.join(', ')}.`);
  return items.filter(({ name }) => names?.includes(name) ?? true);
}
