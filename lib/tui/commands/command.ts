import type { CommandListing } from '../../protocol/catalog.ts';
import type { App } from '../app.ts';

/** A command that needs a person at the terminal. Every other one is the daemon's. */
export interface UiCommand extends Omit<CommandListing, 'source'> {
  /** With an argument, the daemon's command of the same name runs instead. */
  bareOnly?: true;
  run(app: App, argument: string): void | Promise<void>;
}
