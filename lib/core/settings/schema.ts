import * as z from 'zod/mini';
import { MODES } from '../../protocol/modes.ts';

const count = (fallback: number) => z._default(z.int().check(z.positive()), fallback);
const text = z.optional(z.string());
const spelling = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '');

/** Unknown keys pass, since a later version may have written them; `baseUrl` for `base_url` is a slip, and does not. */
function fields<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  return z.looseObject(shape).check((context) => {
    for (const key of Object.keys(context.value)) {
      const meant = key in shape ? undefined : Object.keys(shape).find((known) => spelling(known) === spelling(key));
      if (meant) context.issues.push({ code: 'custom', input: key, path: [key], message: `is spelled "${meant}"` });
    }
  });
}

/** A block that may be left out. */
const block = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.prefault(fields(shape), {} as never);
const named = <Value extends z.ZodMiniType>(value: Value) => z._default(z.record(z.string(), value), {});

const backendName = z._default(z.string(), 'auto');

const vendorSettings = fields({
  api_key: text,
  base_url: text,
  model: text,
  context_window: z.optional(z.int().check(z.positive())),
  stall_timeout_sec: z.optional(z.number().check(z.positive(), z.maximum(2_000_000))),
});
export type VendorSettings = z.infer<typeof vendorSettings>;

const isRegex = (pattern: string): boolean => {
  try {
    new RegExp(pattern);
    return true;
  } catch {
    return false;
  }
};
const isWebUrl = (address: string): boolean => /^https?:$/.test(URL.parse(address)?.protocol ?? '');
const pattern = z.string().check(z.refine(isRegex, 'is not a valid regular expression'));
const target = z
  .string()
  .check(
    z.refine(
      (name) => /^(shell|read|write|fetch|tool:.+)$/.test(name),
      'must be shell, read, write, fetch or tool:<name>',
    ),
  );
const allowEntry = z.union([pattern, z.looseObject({ id: text, pattern, target: z.optional(target) })]);
/** A bare string is a shell pattern; `target` is `shell` or `tool:<name>`. */
export type AllowEntry = z.infer<typeof allowEntry>;

const shared = {
  /** `default` names a vendor; every other key is one. */
  providers: named(z.union([vendorSettings, z.string()])).check((context) => {
    for (const [key, value] of Object.entries(context.value)) {
      if ((key === 'default') === (typeof value === 'string')) continue;
      const message = key === 'default' ? 'must name a vendor' : 'must be an object such as {"api_key": "…"}';
      context.issues.push({ code: 'custom', input: key, path: [key], message });
    }
  }),
  models: block({
    default: text,
    profiles: named(z.looseObject({ provider: z.string(), model: text })),
    agents: named(z.string()),
  }),
  allowlist: z._default(z.array(allowEntry), []),
  defaultMode: z.optional(z.enum(MODES)),
};

const teams = named(z.array(z.string()));

export const projectSettings = fields({
  ...shared,
  /** An `activeTeam` of null overrides the user's `default_team`. */
  agents: block({ max_concurrent: z.optional(z.int().check(z.positive())), teams, activeTeam: z.nullish(z.string()) }),
});
export type ProjectSettings = z.infer<typeof projectSettings>;
export type StoredProjectSettings = z.input<typeof projectSettings>;

const categories = z._default(z.array(z.string().check(z.trim(), z.toLowerCase())), []);

export const globalSettings = fields({
  ...shared,
  agent: block({ max_tool_rounds: count(500), max_tokens: count(16384), max_attempts: count(6) }),
  agents: block({ max_concurrent: count(3), models: named(z.string()), teams, default_team: z.nullish(z.string()) }),
  approvals: block({ timeoutSec: z._default(z.number().check(z.positive(), z.maximum(2_000_000)), 300) }),
  audio: block({
    stt: block({ provider: backendName, command: text, model: text, language: text }),
    tts: block({
      enabled: z._default(z.boolean(), true),
      autoSpeak: z._default(z.boolean(), false),
      provider: backendName,
      command: text,
      model: text,
      voice: text,
      base_url: text,
      api_key: text,
    }),
    recorder: text,
    player: text,
  }),
  context: block({
    autoCompact: z._default(z.boolean(), true),
    autoCompactPercent: z._default(z.number().check(z.positive(), z.maximum(100)), 85),
    keepLastMessages: z._default(z.int().check(z.nonnegative()), 4),
  }),
  daemon: block({ idleTimeoutSec: z._default(z.number().check(z.nonnegative(), z.maximum(2_000_000)), 1800) }),
  search: block({
    provider: z._default(z.string(), 'ddgs'),
    fallback: z._default(z.boolean(), true),
    credentials: named(fields({ api_key: text, base_url: text })),
  }),
  mcp: block({
    enabled: z._default(z.boolean(), true),
    idleTimeoutSec: z._default(z.number().check(z.nonnegative(), z.maximum(2_000_000)), 1800),
    /** By a server's name or a tool's full name. */
    permissions: named(z.enum(['read', 'write', 'exec', 'network', 'send', 'config'])),
    servers: named(z.unknown()),
  }),
  login: named(fields({ auth_url: z.optional(z.string().check(z.refine(isWebUrl, 'must be an http or https URL'))) })),
  skills: block({ marketplaces: z.optional(z.record(z.string(), z.string())) }),
  tools: block({
    max_output_chars: count(20000),
    enabled_categories: categories,
    disabled_categories: categories,
  }),
  ralph: block({ max_iterations: count(10) }),
  team: block({ max_conflict_retries: z._default(z.int().check(z.nonnegative()), 2) }),
  tui: block({ layout: z._default(z.enum(['inline', 'fullscreen']), 'inline') }),
});
export type Settings = z.infer<typeof globalSettings>;
export type StoredSettings = z.input<typeof globalSettings>;
