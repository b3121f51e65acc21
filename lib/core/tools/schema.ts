import * as z from 'zod/mini';
import { SnowpeaError } from '../../protocol/errors.ts';
import { describeProblem } from '../../protocol/schema-issue.ts';
import type { ToolSpec } from '../providers/provider.ts';
import type { Tool } from './tool.ts';

interface Property {
  type?: string;
  enum?: unknown[];
  items?: Property;
  minimum?: number;
  maximum?: number;
  minLength?: number;
}

interface Parameters {
  properties?: Record<string, Property>;
  required?: string[];
}

const specs = new WeakMap<Tool, ToolSpec>();

export function toolSpec(tool: Tool): ToolSpec {
  if (tool.foreignSchema) return { name: tool.name, description: tool.description, parameters: tool.foreignSchema };
  let spec = specs.get(tool);
  if (!spec) {
    const { $schema: _, ...parameters } = z.toJSONSchema(tool.parameters, {
      io: 'input',
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
    spec = { name: tool.name, description: tool.description, parameters };
    specs.set(tool, spec);
  }
  return spec;
}

/** Checks what a model sent. Slips with one possible meaning are accepted; the rest get a line saying what to fix. */
export function parseArguments(tool: Tool, args: Record<string, unknown>): unknown {
  if (tool.foreignSchema) return args;
  const { properties = {}, required = [] } = toolSpec(tool).parameters as Parameters;
  const invalid = (problem: string): SnowpeaError => new SnowpeaError('invalid_params', `${tool.name}: ${problem}.`);
  const given: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(args)) {
    if (value === null || value === undefined) continue;
    if (!Object.hasOwn(properties, name)) {
      const known = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key} (optional)`));
      throw invalid(`unknown argument ${quote(name)}; it takes ${known.join(', ') || 'no arguments'}`);
    }
    given[name] = fromText(value, properties[name]?.type);
  }
  const result = z.safeParse(tool.parameters, given);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const name = String(issue.path[0]);
    const tooLong = issue.code === 'too_big' && issue.origin !== 'number';
    if (issue.path.length > 2 || tooLong || (issue.code === 'too_small' && issue.origin === 'array'))
      return describeProblem([issue]).message;
    if (issue.code === 'custom') return `"${name}" ${issue.message}`;
    const wanted = describe(properties[name] ?? {});
    return name in given
      ? `"${name}" must be ${wanted}, not ${quote(args[name])}`
      : `"${name}" is required (${wanted})`;
  });
  throw invalid([...new Set(problems)].join('; '));
}

function fromText(value: unknown, type: string | undefined): unknown {
  if (typeof value !== 'string') return value;
  if ((type === 'integer' || type === 'number') && /^\s*-?\d+(\.\d+)?\s*$/.test(value)) return Number(value);
  if (type === 'boolean' && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  return value;
}

function describe({ type, enum: choices, items, minimum, maximum, minLength }: Property): string {
  if (choices) return `one of ${choices.join(', ')}`;
  if (type === 'array') return `an array of ${items?.type ?? 'value'}s`;
  if (type === 'boolean') return 'true or false';
  if (type === 'string') return minLength ? 'a string that is not empty' : 'a string';
  const range = `${minimum === undefined ? '' : ` from ${minimum}`}${maximum === undefined ? '' : ` to ${maximum}`}`;
  return `${type === 'integer' ? 'a whole number' : `a ${type}`}${range}`;
}

function quote(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
}
