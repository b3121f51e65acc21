// snowpea's tools as Claude Code names them, which is how skills and hooks refer to them.

interface Counterpart {
  name: string;
  /** What it was called before, and still answers to. */
  formerly?: string;
  /** Their name for each of our arguments that they call something else. */
  renamed?: Record<string, string>;
}

const COUNTERPARTS: Record<string, Counterpart> = {
  shell: { name: 'Bash', renamed: { background: 'run_in_background' } },
  read_file: { name: 'Read', renamed: { path: 'file_path' } },
  write_file: { name: 'Write', renamed: { path: 'file_path' } },
  edit_file: {
    name: 'Edit',
    renamed: { path: 'file_path', old: 'old_string', new: 'new_string', replaceAll: 'replace_all' },
  },
  list_dir: { name: 'LS' },
  glob: { name: 'Glob' },
  grep: { name: 'Grep', renamed: { ignoreCase: '-i', limit: 'head_limit' } },
  process_list: { name: 'BashOutput' },
  process_kill: { name: 'KillShell' },
  web_extract: { name: 'WebFetch' },
  web_search: { name: 'WebSearch' },
  delegate_task: { name: 'Agent', formerly: 'Task', renamed: { task: 'prompt', agent: 'subagent_type' } },
  todo: { name: 'TodoWrite' },
  skill: { name: 'Skill', renamed: { name: 'skill' } },
  ask_user: { name: 'AskUserQuestion' },
};

type Args = Record<string, unknown>;

export const claudeName = (tool: string): string => COUNTERPARTS[tool]?.name ?? tool;

/** Every name of theirs that means this very tool. */
export const claudeNames = (tool: string, alias: string | undefined): string[] =>
  [alias ?? claudeName(tool), COUNTERPARTS[tool]?.formerly ?? []].flat();

/** `file_path` is absolute there, and a shell's `timeout` is in milliseconds. */
export function toClaudeInput(tool: string, args: Args, resolve: (path: string) => string): Args {
  const input = rename(args, COUNTERPARTS[tool]?.renamed ?? {});
  if (tool in COUNTERPARTS && typeof input.file_path === 'string') input.file_path = resolve(input.file_path);
  if (tool === 'shell' && input.timeout) input.timeout = Number(input.timeout) * 1000;
  return input;
}

export function fromClaudeInput(tool: string, input: Args): Args {
  const renamed = Object.entries(COUNTERPARTS[tool]?.renamed ?? {});
  const args = rename(input, Object.fromEntries(renamed.map(([ours, theirs]) => [theirs, ours])));
  if (tool === 'shell') {
    delete args.description;
    if (args.timeout) args.timeout = Math.ceil(Number(args.timeout) / 1000);
  }
  return args;
}

function rename(args: Args, names: Record<string, string>): Args {
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [Object.hasOwn(names, key) ? names[key] : key, value]),
  );
}
