import type { AllowEntry, StoredProjectSettings } from '../settings/schema.ts';
import type { SettingsStore } from '../settings/settings-store.ts';

/** `target` is `shell` (the pattern matches a command), `read` or `write` (a resolved path), `fetch` (a host) or `tool:<name>`. */
export interface Rule {
  target: string;
  pattern: string;
}

export type RuleScope = 'project' | 'global';

export function ruleOf(entry: AllowEntry): Rule {
  const { pattern, target = 'shell' } = typeof entry === 'string' ? { pattern: entry } : entry;
  return target === 'shell' && pattern.startsWith('tool:') ? { target: pattern, pattern: '' } : { target, pattern };
}

/** Entries written by hand have no id, so theirs comes from their content. */
export function ruleId(entry: AllowEntry): string {
  if (typeof entry === 'object' && entry.id) return entry.id;
  const { target, pattern } = ruleOf(entry);
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256').update(`${target} ${pattern}`);
  return `a-${hash.digest('hex').slice(0, 6)}`;
}

/** How many characters the rule matches from the start of `text`; -1 for no match. */
export function matchLength({ pattern }: Rule, text: string): number {
  return new RegExp(`^(?:${pattern})`, 's').exec(text)?.[0].length ?? -1;
}

export const literalPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The stored allowlists of one project and of the user. */
export class Allowlist {
  private readonly settings: SettingsStore;
  private readonly workdir: string;

  constructor(settings: SettingsStore, workdir: string) {
    this.settings = settings;
    this.workdir = workdir;
  }

  entries(scope: RuleScope): AllowEntry[] {
    return (scope === 'global' ? this.settings.global.read() : this.settings.project(this.workdir)).allowlist;
  }

  add(scope: RuleScope, rules: Rule[]): Promise<void> {
    const added = rules.map((rule) => ({ id: ruleId({ ...rule }), pattern: rule.pattern, target: rule.target }));
    return this.update(scope, (entries) => [...without(entries, added.map(ruleId)), ...added]);
  }

  remove(scope: RuleScope, id: string): Promise<void> {
    return this.update(scope, (entries) => without(entries, [id]));
  }

  private update(scope: RuleScope, change: (entries: AllowEntry[]) => AllowEntry[]): Promise<void> {
    const apply = (stored: StoredProjectSettings): void => {
      stored.allowlist = change(stored.allowlist ?? []);
    };
    return scope === 'global' ? this.settings.global.update(apply) : this.settings.updateProject(this.workdir, apply);
  }
}

const without = (entries: AllowEntry[], ids: string[]): AllowEntry[] =>
  entries.filter((entry) => !ids.includes(ruleId(entry)));
