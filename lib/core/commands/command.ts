import { SnowpeaError } from '../../protocol/errors.ts';
import type { Session } from '../session/session.ts';

export interface CommandContext {
  session: Session;
  signal: AbortSignal;
}

export interface Command {
  name: string;
  /** The arguments as help shows them. */
  usage?: string;
  summary: string;
  /** Waits in the prompt queue, because it changes the conversation. Other commands answer at once. */
  queued?: boolean;
  /** Returns Markdown for the user; throws a `SnowpeaError` to refuse. */
  run(args: string, context: CommandContext): string | undefined | Promise<string | undefined>;
}

export function usageError({ name, usage }: Command): SnowpeaError {
  return new SnowpeaError('invalid_params', `Usage: /${name} ${usage ?? ''}`.trim());
}
