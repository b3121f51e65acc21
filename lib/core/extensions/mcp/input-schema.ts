type Schema = Record<string, unknown>;

const MAX_SCHEMA_CHARS = 64_000;
const MAX_DEPTH = 60;
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const ALTERNATIVES = ['anyOf', 'oneOf', 'allOf'];
const SUBSCHEMAS = [...ALTERNATIVES, 'items', 'prefixItems', 'additionalProperties', 'not'];
const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];

const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A tool's schema, ready for the wire formats to adapt, or why a vendor would refuse every request that holds it. */
export function usableSchema(given: unknown): Schema | string {
  const root = given ?? {};
  if (!isSchema(root)) return 'its input schema is not an object';
  const flaw = flawIn(root, root, 0);
  if (flaw) return `its input schema ${flaw}`;
  if (JSON.stringify(root).length > MAX_SCHEMA_CHARS) return 'its input schema is over 64 KB';

  // The wire formats merge what they find at the root, so references there are replaced by their targets.
  const inlined = ({ $ref, ...rest }: Schema): Schema => ({ ...($ref ? target(root, $ref) : {}), ...rest });
  const schema = inlined(root);
  const branches = ALTERNATIVES.filter((key) => Array.isArray(schema[key])).flatMap((key) => {
    schema[key] = (schema[key] as unknown[]).filter(isSchema).map(inlined);
    return schema[key] as Schema[];
  });
  if (![schema.type ?? 'object'].flat().includes('object')) return 'it does not take named arguments';
  const names = [schema, ...branches].flatMap(({ properties }) => Object.keys(properties ?? {}));
  // Anthropic's rule for the names of arguments.
  const refused = names.find((name) => !/^[\w.-]{1,64}$/.test(name));
  return refused === undefined ? schema : `vendors refuse the name of its argument ${JSON.stringify(refused)}`;
}

function flawIn(schema: Schema, root: Schema, depth: number): string | undefined {
  if (depth > MAX_DEPTH) return 'is nested too deeply';
  const unknownType = [schema.type ?? []].flat().find((type) => !TYPES.includes(type as string));
  if (unknownType !== undefined) return `has the unknown type ${JSON.stringify(unknownType)}`;
  if (schema.$ref !== undefined && !target(root, schema.$ref))
    return `refers to ${schema.$ref}, which it does not hold`;
  const children = [
    ...SUBSCHEMAS.flatMap((key) => schema[key]),
    ...SCHEMA_MAPS.flatMap((key) => Object.values(schema[key] ?? {})),
  ];
  for (const child of children.filter(isSchema)) {
    const flaw = flawIn(child, root, depth + 1);
    if (flaw) return flaw;
  }
  return undefined;
}

function target(root: Schema, reference: unknown): Schema | undefined {
  const [start, ...steps] = String(reference).split('/');
  let found: unknown = start === '#' ? root : undefined;
  for (const step of steps) found = Object(found)[step.replaceAll('~1', '/').replaceAll('~0', '~')];
  return isSchema(found) ? found : undefined;
}
