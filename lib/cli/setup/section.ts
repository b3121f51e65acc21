import type { Client } from '../../client/client.ts';
import type { Flags } from '../arguments.ts';
import type { OptionTable } from '../subcommand.ts';
import type { Prompts } from './prompts.ts';

export interface SetupContext {
  client: Client;
  workdir: string;
  flags: Flags;
}

/**
 * Writes what was chosen. It runs only after every section has been answered, so that Ctrl+C changes nothing.
 * `json` joins the document that `--json` prints.
 */
export type Save = () => Promise<{ line: string; json: object }>;

export interface SectionCode {
  /** Undefined when the user keeps things as they are. */
  ask(prompts: Prompts, context: SetupContext): Promise<Save | undefined>;
  /** Called in place of `ask` when one of the section's options is given. Undefined when the user cancels. */
  fromFlags?(context: SetupContext): Promise<Save | undefined>;
}

/** One part of `snowpea setup`. */
export interface Section {
  name: string;
  options?: OptionTable;
  load(): Promise<SectionCode>;
}
