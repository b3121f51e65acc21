// What is known about programs: how much of a command "don't ask again" may safely cover.
import { basename } from 'node:path';
import type { SimpleCommand } from './shell-line.ts';

const names = (list: string): Set<string> => new Set(list.trim().split(/\s*,\s*/));

/** No ordinary argument makes these change files or run other programs, beyond the project's own tests. */
const ANY_ARGUMENTS = names(`
  ls, cat, head, tail, wc, grep, egrep, rg, diff, cmp, cut, tr, nl, jq, stat, du, df, pwd, which, echo, printf, true,
  false, test, sleep, basename, dirname, realpath, uname, whoami, mkdir, tsc, eslint, jest, vitest, mocha, pytest, mypy`);

const HAS_SUBCOMMANDS = names(`
  git, npm, pnpm, yarn, bun, deno, cargo, go, make, just, mvn, gradle, gradlew, dotnet, swift, mix, bundle, rake,
  composer, poetry, uv, pip, pip3, ruff, biome, docker, podman, kubectl, helm, terraform, gh`);

/** Their next word is the real subcommand. */
const COMMAND_GROUPS = names(`
  npm run, pnpm run, yarn run, bun run, deno task, docker compose, docker image, docker container, docker volume,
  docker system, git stash, git worktree, git remote, git submodule, gh pr, gh issue, gh repo, gh run, gh release, uv pip`);

/** Subcommands that run or fetch whatever their arguments name, or change what later commands do. */
const OPEN_ENDED = names(`
  run, exec, x, dlx, eval, tool, foreach, bisect, difftool, mergetool, config, env, set, api, install, i, add, get, create,
  init, clone, node, workspace, apply`);

const DESTRUCTIVE = names(`
  rm, rmdir, mv, dd, shred, truncate, chmod, chown, kill, pkill, killall, mkfs, sudo, doas, su, shutdown, reboot`);

const DESTRUCTIVE_SUBCOMMANDS = names(`
  push, reset, clean, checkout, restore, switch, rebase, branch, tag, rm, rmi, remove, delete, drop, clear, prune, down,
  destroy, publish, unpublish, merge, update-ref, filter-branch, gc, reflog`);

/** Options through which a harmless program runs another, or writes where it likes. */
const ESCAPE_OPTION =
  /^(--(pre|exec|upload-pack|receive-pack|output|open-files-in-pager|ext-diff|hostname-bin|script-shell|node-options|eval|config)|-(exec|execdir|toolexec|delete)|-O.+)(=|$)/s;

const SUBCOMMAND = /^[a-z][\w:.-]*$/;

/** The leading words that a remembered rule keeps; undefined when only the exact command is safe. */
export function rulePrefix(command: SimpleCommand): string[] | undefined {
  const { words, values } = command;
  if (words[0] !== values[0] || escapeOptions(command).length > 0 || isDestructive(command)) return undefined;
  const [program = '', subcommand = ''] = words;
  if (ANY_ARGUMENTS.has(program)) return [program];
  if (!HAS_SUBCOMMANDS.has(basename(program))) return undefined;
  const prefix = words.slice(0, COMMAND_GROUPS.has(`${program} ${subcommand}`) ? 3 : 2);
  const last = words[prefix.length - 1] as string;
  const complete = prefix.length > 1 && !COMMAND_GROUPS.has(prefix.join(' '));
  const openEnded = OPEN_ENDED.has(last) && `${program} ${last}` !== 'git add';
  return complete && SUBCOMMAND.test(last) && !openEnded ? prefix : undefined;
}

export function isDestructive({ values }: SimpleCommand): boolean {
  const program = basename(values[0] ?? '');
  if (DESTRUCTIVE.has(program)) return true;
  return HAS_SUBCOMMANDS.has(program) && values.slice(1, 3).some((value) => DESTRUCTIVE_SUBCOMMANDS.has(value));
}

export function escapeOptions({ values }: SimpleCommand): string[] {
  return values.flatMap((value) => ESCAPE_OPTION.exec(value)?.[1] ?? []);
}
