import type * as z from 'zod/mini';

export interface SchemaProblem {
  path: PropertyKey[];
  /** Such as `agent.max_tokens must be a number`. */
  message: string;
}

/** The first thing wrong with a value, in words. It never quotes the value, which may be a key. */
export function describeProblem(issues: z.core.$ZodIssue[]): SchemaProblem {
  const { path, issue } = deepestIssue(issues, []);
  return { path, message: `${path.map(String).join('.') || 'the value'} ${requirement(issue)}` };
}

interface Located {
  path: PropertyKey[];
  issue: z.core.$ZodIssue | undefined;
}

/** Of a union's alternatives, the one that got furthest is the one that was meant. */
function deepestIssue([issue]: z.core.$ZodIssue[], parent: PropertyKey[]): Located {
  const path = [...parent, ...(issue?.path ?? [])];
  const alternatives = issue?.code === 'invalid_union' ? issue.errors.map((issues) => deepestIssue(issues, path)) : [];
  return alternatives.sort((a, b) => b.path.length - a.path.length)[0] ?? { path, issue };
}

const TYPE_NAMES: Record<string, string> = {
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const unit = (origin: string): string => (origin === 'array' || origin === 'string' ? ' in length' : '');

function requirement(issue: z.core.$ZodIssue | undefined): string {
  switch (issue?.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit(issue.origin)}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${unit(issue.origin)}`;
    case 'custom':
      return issue.message;
    default:
      return 'is not valid';
  }
}
