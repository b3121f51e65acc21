import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import type { Core } from '../core.ts';
import type { Session } from '../session/session.ts';

export interface CommandContext {
  session: Session;
  signal: AbortSignal;
}

interface Listed {
  name: string;
  /** The arguments as help shows them. */
  usage?: string;
  summary: string;
  /** Left out by built-in commands. */
  source?: string;
}

/** A command that answers by itself. */
export interface Command extends Listed {
  /** Waits in the prompt queue, because it changes the conversation. Other commands answer at once. */
  queued?: boolean;
  /** Returns Markdown for the user; throws a `SnowpeaError` to refuse. `env` is that of the client who typed it. */
  run(args: string, context: CommandContext & { env: Environment }): string | undefined | Promise<string | undefined>;
}

/** A command that stands for a prompt: it starts an ordinary turn of the model. */
export interface PromptCommand extends Listed {
  /** Returns the text that the model gets after the typed line. */
  expand(args: string, context: CommandContext): Promise<string>;
}

/** Where commands are wanted. A session is such a place, and so is a client that has none. */
export interface Place {
  core: Core;
  workdir: string;
  env: Environment;
}

/** Commands that differ from place to place. */
export interface CommandSource {
  list(place: Place): (Command | PromptCommand)[];
  /** For a name that `list` does not show, such as an alias. */
  find?(name: string, place: Place): Command | PromptCommand | undefined;
}

export function usageError({ name, usage }: Listed): SnowpeaError {
  return new SnowpeaError('invalid_params', `Usage: /${name} ${usage ?? ''}`.trim());
}
