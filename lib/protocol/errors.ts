export type ErrorCode =
  | 'mode_denied'
  | 'approval_denied'
  | 'approval_timeout'
  | 'hook_denied'
  /** Outside the `allowed-tools` of a skill in use. */
  | 'skill_denied'
  | 'tool_inactive'
  | 'not_found'
  | 'invalid_params'
  | 'login_unsupported'
  /** A settings or data file cannot be used as it stands. */
  | 'invalid_config'
  /** No vendor has a key or a server yet. */
  | 'not_configured'
  /** The request is sound, but not while a turn runs or the session is open. */
  | 'busy'
  | 'provider_error'
  /** The turn goes on, with another provider or without results. */
  | 'search_provider_unavailable'
  | 'url_blocked'
  | 'context_overflow'
  /** A limit on rounds, repeats or reply length ended the turn. */
  | 'turn_limit'
  | 'agent_failed'
  /** A workflow ran, and did not reach its goal. */
  | 'workflow_failed'
  | 'daemon_unreachable'
  | 'internal';

/** A failure whose message is meant for the user: it names the cause and the next step. */
export class SnowpeaError extends Error {
  override readonly name = 'SnowpeaError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export interface Failure {
  code: ErrorCode;
  message: string;
}

export function describeFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { code: 'internal', message: String(error) };
  // Compared by name, because each bundle has its own copy of the class.
  return { code: error.name === 'SnowpeaError' ? (error as SnowpeaError).code : 'internal', message: error.message };
}

/** The `code` of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
