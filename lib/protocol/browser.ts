import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import type { Environment } from './home.ts';

/** The command that opens a page on this machine. Undefined when no browser could reach its loopback address. */
export function browserCommand(env: Environment): string[] | undefined {
  const { BROWSER, SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY } = env;
  const [named = ''] = BROWSER?.trim().split(delimiter) ?? [];
  if (named === 'none') return undefined;
  if (named) return existsSync(named) ? [named] : named.split(/\s+/);
  if (SSH_CONNECTION) return undefined;
  if (process.platform === 'darwin') return ['open'];
  // Not `start`, which would read the address's ampersands as a shell does.
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  return DISPLAY || WAYLAND_DISPLAY ? ['xdg-open'] : undefined;
}

/** A failure needs no message: the address is on the screen too. */
export function openPage([program = '', ...options]: string[], url: string, env: Environment): void {
  const args = options.includes('%s') ? options.map((option) => (option === '%s' ? url : option)) : [...options, url];
  process
    .getBuiltinModule('node:child_process')
    .spawn(program, args, { env, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
