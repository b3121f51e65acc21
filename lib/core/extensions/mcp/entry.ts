import * as z from 'zod/mini';
import { describeProblem } from '../../../protocol/schema-issue.ts';

export const TRANSPORTS = ['stdio', 'http', 'sse'] as const;

/** People write `"PORT": 3000`. */
const scalar = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const variables = z._default(z.record(z.string(), scalar), {});
const seconds = z.optional(z.number().check(z.positive(), z.maximum(2_000_000)));
const names = z.optional(z.array(z.string()));
const transportName = (type: string): string => type.toLowerCase().replace(/^streamable[-_]?/, '');

const entrySchema = z.object({
  type: z.optional(z.pipe(z.pipe(z.string(), z.transform(transportName)), z.enum(TRANSPORTS))),
  command: z._default(z.string(), ''),
  args: z._default(z.array(scalar), []),
  env: variables,
  cwd: z.optional(z.string()),
  url: z._default(z.string(), ''),
  headers: variables,
  oauth: z.optional(z.object({ clientId: z.optional(z.string()), callbackPort: z.optional(z.int()) })),
  disabled: z._default(z.boolean(), false),
  timeoutSec: seconds,
  toolTimeoutSec: seconds,
  tools: z.optional(z.object({ include: names, exclude: names })),
});

/** How to reach one server. */
export type Entry = z.infer<typeof entrySchema> & { type: (typeof TRANSPORTS)[number] };

/** Returns the entry, or what is wrong with it. */
export function parseEntry(raw: unknown): Entry | string {
  const checked = entrySchema.safeParse(raw);
  if (!checked.success) return describeProblem(checked.error.issues).message;
  const { command, url, type = command ? 'stdio' : /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http' } = checked.data;
  if (!command && !url) return 'it needs a "command" or a "url"';
  if (command && url) return 'it has both a "command" and a "url"';
  if (type === 'stdio' ? !command : !url) return `type ${type} needs a "${type === 'stdio' ? 'command' : 'url'}"`;
  return { ...checked.data, type };
}

/** `${NAME}` or `${NAME:-default}`. */
export const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The command line or the URL as written, with each word's edges visible. */
export function targetOf({ type, command, args, url }: Entry): string {
  const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));
  return (type === 'stdio' ? [command, ...args] : [url]).map(quoted).join(' ');
}
