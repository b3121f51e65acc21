import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { describeFailure } from '../../../protocol/errors.ts';
import { describeProblem } from '../../../protocol/schema-issue.ts';
import { JsonDocument } from '../../store/document.ts';
import { type Plugin, pluginPath } from '../plugins.ts';

const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Notification',
  'PreCompact',
  'Stop',
  'SubagentStop',
  'SessionEnd',
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

const group = z.looseObject({ matcher: z.nullish(z.string()), hooks: z.array(z.looseObject({})) });
const action = z.object({
  command: z.string().check(z.minLength(1)),
  /** With these, `command` is a program, and no shell reads it. */
  args: z.optional(z.array(z.string())),
  timeout: z.nullish(z.coerce.number().check(z.positive(), z.maximum(2_000_000))),
  if: z.optional(z.string()),
  async: z.optional(z.boolean()),
  onFailure: z.optional(z.string()),
});

export interface Hook extends z.infer<typeof action> {
  event: HookEvent;
  matcher: string;
  file: string;
  plugin?: Plugin;
}

export interface HookSet {
  hooks: Hook[];
  /** A file says `disableAllHooks`. */
  disabled: boolean;
}

type Report = (problem: string) => void;

const hookFile = z.looseObject({ hooks: z.optional(z.unknown()), disableAllHooks: z.optional(z.boolean()) });
const documents = new Map<string, JsonDocument<z.infer<typeof hookFile>, z.infer<typeof hookFile>>>();

/** Files that are not there cost one look each. */
export function readHookFiles(files: string[], onProblem: Report): HookSet {
  const set: HookSet = { hooks: [], disabled: false };
  for (const file of files.filter(existsSync)) {
    const document = documents.get(file) ?? new JsonDocument(file, hookFile);
    documents.set(file, document);
    try {
      const { hooks, disableAllHooks = false } = document.read();
      set.hooks = set.hooks.concat(parseHooks(hooks, file, onProblem));
      set.disabled ||= disableAllHooks;
    } catch (error) {
      onProblem(`Some hooks were skipped. ${describeFailure(error).message}`);
    }
  }
  return set;
}

/** From `hooks/hooks.json`, and whatever the manifest adds. */
export function pluginHooks(plugin: Plugin, onProblem: Report): Hook[] {
  const files = new Set([join(plugin.root, 'hooks', 'hooks.json')]);
  const inline = [plugin.manifest.hooks ?? []].flat().flatMap((entry) => {
    if (typeof entry !== 'string') {
      return parseHooks((entry as { hooks?: unknown })?.hooks ?? entry, `the manifest of ${plugin.name}`, onProblem);
    }
    try {
      const path = pluginPath(plugin, entry);
      if (existsSync(path)) files.add(path);
      else onProblem(`The plugin ${plugin.name} names ${entry}, which does not exist.`);
    } catch (error) {
      onProblem(describeFailure(error).message);
    }
    return [];
  });
  return [...readHookFiles([...files], onProblem).hooks, ...inline].map((hook) => ({ ...hook, plugin }));
}

/** Events that snowpea does not have are passed over. */
function parseHooks(table: unknown, file: string, onProblem: Report): Hook[] {
  if (table === undefined || table === null) return [];
  if (typeof table !== 'object' || Array.isArray(table)) {
    onProblem(`Hooks were not loaded from ${file}: "hooks" must be an object with a list for each event.`);
    return [];
  }
  return Object.entries(table).flatMap(([name, groups]) => {
    const event = HOOK_EVENTS.find((known) => known.toLowerCase() === name.toLowerCase());
    if (!event) return [];
    const skip = (reason: string): [] => {
      onProblem(`A ${event} hook in ${file} was not loaded: ${reason}.`);
      return [];
    };
    return [groups].flat().flatMap((written): Hook[] => {
      const entry = group.safeParse(written);
      if (!entry.success) return skip(describeProblem(entry.error.issues).message);
      const matcher = entry.data.matcher?.trim() ?? '';
      if (!matcherOf(matcher)) return skip(`its matcher ${matcher} is not a regular expression`);
      return entry.data.hooks.flatMap(({ type = 'command', ...fields }) => {
        if (String(type).trim().toLowerCase() !== 'command')
          return skip(`snowpea runs hooks of type "command", not ${JSON.stringify(type)}`);
        const checked = action.safeParse(fields);
        return checked.success
          ? [{ ...checked.data, event, matcher, file }]
          : skip(describeProblem(checked.error.issues).message);
      });
    });
  });
}

/** Plain names joined by `|` or `,` match exactly; anything else is a regular expression. Undefined for a broken one. */
export function matcherOf(matcher: string): ((subject: string) => boolean) | undefined {
  if (matcher === '' || matcher === '*') return () => true;
  if (/^[\w\s|,-]+$/.test(matcher)) {
    const names = matcher.toLowerCase().split(/[\s|,]+/);
    return (subject) => names.includes(subject.toLowerCase());
  }
  try {
    const pattern = new RegExp(matcher);
    return (subject) => pattern.test(subject);
  } catch {
    return undefined;
  }
}

export const commandLineOf = ({ command, args = [] }: Hook): string => [command, ...args].join(' ');

export const describeHook = (hook: Hook): string =>
  `${hook.event}${hook.matcher && ` (${hook.matcher})`}: ${commandLineOf(hook)}`;
