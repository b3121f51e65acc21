import type { Client } from '../client/client.ts';
import type { Flags } from './arguments.ts';

/** Descriptions by cac's option syntax, such as `-c, --prompt <text>`. */
export type OptionTable = Record<string, string>;

export interface Invocation {
  home: string;
  /** `--cwd`, else the current directory. */
  workdir: string;
  operands: string[];
  flags: Flags;
  /** Connects on first use, and starts the daemon if need be. */
  daemon(): Promise<Client>;
}

/** What a subcommand found: `json` for `--json`, `prose` otherwise. */
export interface Report {
  json: unknown;
  prose(): string;
  exitCode?: number;
}

export interface Subcommand {
  /** One or two words. */
  name: string;
  /** In cac's syntax, such as `<id> [text]`. */
  operands?: string;
  summary: string;
  options?: OptionTable;
  /** A command that prints for itself returns its exit code. */
  run(invocation: Invocation): Promise<Report | number>;
}
