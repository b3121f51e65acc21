import type { ToolSpec } from '../provider.ts';

type Schema = Record<string, unknown>;
type ObjectSchema = Schema & { type: 'object' };

const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];
const SUBSCHEMAS = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', 'not'];
const MAX_DEPTH = 64;

const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const schemasIn = (value: unknown): Schema[] => (Array.isArray(value) ? value.filter(isSchema) : []);

function adapt(value: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) return {};
  if (Array.isArray(value)) return value.map((item) => adapt(item, depth + 1));
  if (!isSchema(value)) return value;
  const { $schema: _, const: constant, ...schema } = value;
  // Gemini has no `const`.
  if (constant !== undefined) schema.enum = [constant];
  // OpenAI refuses an array without `items`.
  if ([schema.type].flat().includes('array')) schema.items ??= {};
  // Anthropic refuses these two forms of older drafts.
  if (Array.isArray(schema.items)) schema.items = schema.items.length > 0 ? { anyOf: schema.items } : {};
  if (!Array.isArray(schema.required)) delete schema.required;
  // llama.cpp refuses a pattern that is not anchored.
  if (typeof schema.pattern === 'string' && !/^\^.*\$$/.test(schema.pattern)) delete schema.pattern;
  // Kimi refuses `type` beside `anyOf`.
  if (schema.type && schema.anyOf) {
    schema.anyOf = schemasIn(schema.anyOf).map((branch) => ({ type: schema.type, items: schema.items, ...branch }));
    delete schema.type;
  }
  for (const key of SUBSCHEMAS) if (schema[key] !== undefined) schema[key] = adapt(schema[key], depth + 1);
  for (const key of SCHEMA_MAPS) {
    const map = schema[key];
    if (isSchema(map))
      schema[key] = Object.fromEntries(Object.entries(map).map(([name, item]) => [name, adapt(item, depth + 1)]));
  }
  return schema;
}

/** Vendors want a plain object at the root, so its alternatives become one object with all their properties. */
function flattenRoot({ anyOf, oneOf, allOf, not: _not, enum: _enum, ...root }: Schema): Schema {
  const always = [root, ...schemasIn(allOf)];
  const choices = new Map<string, Map<string, unknown>>();
  for (const { properties } of [...always, ...schemasIn(anyOf), ...schemasIn(oneOf)]) {
    for (const [name, schema] of Object.entries(isSchema(properties) ? properties : {})) {
      choices.set(name, (choices.get(name) ?? new Map()).set(JSON.stringify(schema), schema));
    }
  }
  const properties = [...choices].map(([name, forms]) => [
    name,
    forms.size > 1 ? { anyOf: [...forms.values()] } : [...forms.values()][0],
  ]);
  const required = [...new Set(always.flatMap((schema) => (Array.isArray(schema.required) ? schema.required : [])))];
  return {
    ...root,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

const adapted = new WeakMap<Schema, ObjectSchema>();

/** A tool's parameters in a form that every vendor accepts. It may allow more than the original; the tool still checks. */
function portableSchema({ parameters }: ToolSpec): ObjectSchema {
  const schema = adapted.get(parameters) ?? (adapt(flattenRoot(parameters), 0) as ObjectSchema);
  adapted.set(parameters, schema);
  return schema;
}

/** Undefined without tools, since some vendors refuse an empty list. */
export function declareTools<Declaration>(
  tools: ToolSpec[],
  declare: (tool: ToolSpec & { parameters: ObjectSchema }) => Declaration,
): Declaration[] | undefined {
  if (tools.length === 0) return undefined;
  return tools.map((tool) =>
    declare({ name: tool.name, description: tool.description, parameters: portableSchema(tool) }),
  );
}
