import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies under it. Both must be absolute and resolved. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Files that make code run later without anyone starting it, or that decide what an agent may do. */
const CONFIG_PATHS = [
  /\/\.(git|githooks|husky|ssh)(\/|$)/,
  /\/\.(mcp\.json|envrc|gitconfig|pre-commit-config\.ya?ml)$/,
  /\/\.?lefthook(-local)?\.\w+$/,
  /\/\.snowpea\/((settings|credentials)\.json$|hooks\/)/,
  /\/\.claude(\.json$|\/(settings(\.local)?\.json$|hooks\/))/,
  /\/\.vscode\/(tasks|settings)\.json$/,
  /\/\.(bashrc|bash_profile|bash_login|bash_logout|bash_aliases|profile|zshrc|zshenv|zprofile|zlogin)$/,
  /\/\.config\/(autostart|fish|git|systemd)\//,
  /\/library\/launchagents\//,
];

export function isConfigFile(path: string): boolean {
  // macOS and Windows ignore case, and Windows ignores dots and spaces at the end of a name.
  const comparable = path
    .split(sep)
    .map((name) => name.toLowerCase().replace(/(?<=\w)[. ]+$/, ''))
    .join('/');
  return CONFIG_PATHS.some((pattern) => pattern.test(comparable));
}
