import type { ErrorCode } from '../protocol/errors.ts';

export const EXIT = { ok: 0, failed: 1, usage: 2, unreachable: 3, denied: 4, interrupted: 5 } as const;

export const EXIT_FOR_ERROR: Record<ErrorCode, number> = {
  mode_denied: EXIT.denied,
  approval_denied: EXIT.denied,
  approval_timeout: EXIT.denied,
  hook_denied: EXIT.denied,
  skill_denied: EXIT.denied,
  tool_inactive: EXIT.usage,
  not_found: EXIT.usage,
  invalid_params: EXIT.usage,
  login_unsupported: EXIT.usage,
  invalid_config: EXIT.usage,
  not_configured: EXIT.usage,
  busy: EXIT.usage,
  provider_error: EXIT.failed,
  search_provider_unavailable: EXIT.failed,
  url_blocked: EXIT.failed,
  context_overflow: EXIT.failed,
  agent_failed: EXIT.failed,
  turn_limit: EXIT.failed,
  workflow_failed: EXIT.failed,
  internal: EXIT.failed,
  daemon_unreachable: EXIT.unreachable,
};
