// Claude Code's way to name some calls: `Read`, `Bash(git add:*)`, `Edit(docs/**)`, `WebFetch(domain:x.org)`, `mcp__db`.
import { relative } from 'node:path';
import type { GateRequest } from '../permissions/gate.ts';
import type { Session } from '../session/session.ts';
import { claudeNames } from './claude-tools.ts';

/** Tools that Claude Code lacks come with those that do their work there. */
const ALSO_NAMED: Record<string, string[]> = {
  list_dir: ['Read', 'Glob'],
  edit_file: ['MultiEdit'],
};
const GIT_TOOL = /^git_(\w+)$/;

export type PatternCall = Pick<GateRequest, 'tool' | 'alias' | 'args' | 'effects'>;

/** With `every`, the patterns must cover all that the call does; with `some`, any part of it, or what may be one. */
export async function matchesPatterns(
  patterns: string[],
  call: PatternCall,
  extent: 'every' | 'some',
  session: Session,
): Promise<boolean> {
  const limits = limitsOn(call, patterns);
  if (limits.length === 0) return false;
  if (limits.includes('*')) return true;
  return withinLimits(limits, call, extent, session);
}

/** What stands in the parentheses of each pattern that names the tool; `*` for one that has none. */
export function limitsOn({ tool, alias }: Pick<PatternCall, 'tool' | 'alias'>, patterns: string[]): string[] {
  const throughShell = GIT_TOOL.test(tool) || tool.startsWith('process_');
  const names = [
    tool,
    ...claudeNames(tool, alias),
    ...(ALSO_NAMED[tool] ?? []),
    ...(throughShell ? ['Bash', 'shell'] : []),
  ];
  return patterns.flatMap((pattern) => {
    const [, name = '', limit = '*'] = /^([^(]*)(?:\((.*)\))?$/s.exec(pattern) ?? [];
    const named = names.some((other) => fits(name.toLowerCase(), other.toLowerCase()) || other.startsWith(`${name}__`));
    return named ? [limit.trim()] : [];
  });
}

async function withinLimits(
  limits: string[],
  { tool, args, effects }: PatternCall,
  extent: 'every' | 'some',
  { workdir, resolve, backend }: Session,
): Promise<boolean> {
  const commandFits = (command: string): boolean =>
    limits.some((limit) => {
      // `git add:*` and `git add *` also cover a bare `git add`.
      const prefix = /^(.*)[: ]\*$/s.exec(limit)?.[1];
      return prefix === undefined ? fits(limit, command) : fits(prefix, command) || fits(`${prefix} *`, command);
    });
  const subcommand = GIT_TOOL.exec(tool)?.[1];
  if (subcommand) return commandFits(`git ${subcommand}`);
  if (tool === 'shell') {
    const line = (await import('../permissions/shell-line.ts')).parseShellLine(String(args.command));
    const writes = line.redirects.some(({ kind, path }) => kind === 'write' && !path.startsWith('/dev/'));
    if (!line.understood || (writes && extent === 'every')) return extent === 'some';
    return line.commands[extent](({ words, values }) => commandFits(words.join(' ')) || commandFits(values.join(' ')));
  }
  const hosts = effects.flatMap((effect) => (effect.kind === 'fetch' ? [effect.host] : []));
  if (hosts.length > 0) return hosts[extent]((host) => limits.some((limit) => fits(limit, `domain:${host}`)));
  const written = effects.flatMap((effect) => ('path' in effect ? [resolve(effect.path)] : []));
  if (written.length === 0) return extent === 'every' && tool.startsWith('process_');
  const { default: picomatch } = await import('picomatch');
  const globs = limits.filter(Boolean).map((limit) => (limit.includes('/') ? limit : `**/${limit}`));
  // `//` starts at the disk's root, and `/` at the project's.
  const absolute = globs.map((glob) => resolve(glob.startsWith('//') ? glob.slice(1) : glob.replace(/^\//, '')));
  const covers = picomatch(
    absolute.map((glob) => relative(workdir, glob) || '.'),
    { dot: true },
  );
  const paths = await Promise.all(written.map((path) => backend.realPath(path)));
  return paths[extent]((path) => covers(relative(workdir, path)));
}

/** `*` stands for any text. No regular expression, since a stranger's pattern could make one run for hours. */
function fits(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of parts) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.length - at >= last.length && text.endsWith(last);
}
