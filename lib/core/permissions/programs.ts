// What is known about programs: how much of a command "don't ask again" may safely cover.
import { basename } from 'node:path';
import type { SimpleCommand } from './shell-line.ts';

const names = (list: string): Set<string> => new Set(list.trim().split(/\s*,\s*/));

/** No argument makes these change a file. */
const READERS = names(`
  ls, cat, head, tail, wc, grep, egrep, rg, diff, cmp, cut, tr, nl, jq, stat, du, df, pwd, which, echo, printf, true,
  false, test, sleep, basename, dirname, realpath, uname, whoami`);

/** Beginnings that inspect, build or test. `*` is the name of one of the project's own tasks. All else is kept exactly. */
const ROUTINE = names(`
  mkdir, tsc, eslint, jest, vitest, mocha, pytest, mypy, ruff check, ruff format, biome check,
  git status, git log, git diff, git show, git blame, git add, git commit, git ls-files, git rev-parse, git stash list,
  npm test, npm ci, npm ls, npm run *, pnpm test, pnpm run *, yarn test, yarn run *, bun test, deno test, deno task *,
  cargo build, cargo check, cargo test, cargo clippy, cargo fmt, go build, go test, go vet, go fmt, make *, just *,
  mvn compile, mvn test, gradle build, gradle test, ./gradlew build, ./gradlew test, dotnet build, dotnet test,
  swift build, swift test, mix test, docker ps, docker images, docker logs,
  gh pr view, gh pr list, gh pr diff, gh pr checks, gh issue view, gh issue list, gh run view, gh run list`);

const DESTRUCTIVE = names(`
  rm, rmdir, mv, dd, shred, truncate, chmod, chown, kill, pkill, killall, mkfs, sudo, doas, su, shutdown, reboot`);

const DESTRUCTIVE_SUBCOMMANDS = names(`
  push, reset, clean, checkout, restore, rebase, rm, rmi, kill, delete, drop, prune, down, destroy, publish, unpublish`);

/** Options through which a harmless program runs another, or writes or deletes where it likes. */
const ESCAPE_OPTION =
  /^(--(pre|exec|upload-pack|receive-pack|output|outputFile|outFile|basetemp|open-files-in-pager|ext-diff|hostname-bin|script-shell|node-options|eval|config)|-(exec|execdir|toolexec|delete)|-O.+)(=|$)/s;

const TASK_NAME = /^[a-z][\w:.-]*$/;

/** The leading words that a remembered rule keeps; undefined when only the exact command is safe. */
export function rulePrefix(command: SimpleCommand): string[] | undefined {
  const { words } = command;
  if (escapeOptions(command).length > 0 || isDestructive(command)) return undefined;
  return [1, 2, 3]
    .map((length) => words.slice(0, length))
    .find((prefix) => {
      const runsTask = TASK_NAME.test(prefix.at(-1) ?? '') && ROUTINE.has([...prefix.slice(0, -1), '*'].join(' '));
      return runsTask || (!prefix.includes('*') && (READERS.has(prefix.join(' ')) || ROUTINE.has(prefix.join(' '))));
    });
}

export const onlyReads = ({ values }: SimpleCommand): boolean => READERS.has(values[0] ?? '');

/** Whether it prints from every file under its folders, hidden ones included. */
export function readsWholeFolders({ values: [program = '', ...args] }: SimpleCommand): boolean {
  const option = program === 'rg' ? /^(-\w*[u.]\w*|--hidden|--no-ignore.*)$/ : /^(-\w*[rR]\w*|--[\w-]*recursive)$/;
  return ['grep', 'egrep', 'diff', 'rg'].includes(program) && args.some((argument) => option.test(argument));
}

export function isDestructive(command: SimpleCommand): boolean {
  const [program = '', ...args] = command.values;
  if (DESTRUCTIVE.has(basename(program))) return true;
  return !onlyReads(command) && args.slice(0, 2).some((value) => DESTRUCTIVE_SUBCOMMANDS.has(value));
}

export function escapeOptions({ values }: SimpleCommand): string[] {
  return values.flatMap((value) => ESCAPE_OPTION.exec(value)?.[1] ?? []);
}
