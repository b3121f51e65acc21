import { systemCode } from '../../../protocol/errors.ts';

/** `fetch` says only that it failed; the system's reason is further down. */
export function causeCode(error: unknown): string | undefined {
  const { cause } = error as Error;
  return cause instanceof Error ? (causeCode(cause) ?? systemCode(cause)) : undefined;
}
