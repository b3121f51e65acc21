import * as z from 'zod/mini';
import { returns } from './method.ts';

const scope = z.enum(['once', 'session', 'project', 'always']);
export type ApprovalScope = z.infer<typeof scope>;

export interface ApprovalRequest {
  requestId: string;
  sessionId: string;
  /** The descendant that asks. Its question is put to the root session. */
  agent?: string;
  tool: string;
  args: Record<string, unknown>;
  risk: 'low' | 'medium' | 'high';
  /** A danger that the arguments do not show, such as the resolved path outside the project. */
  note: string | null;
  timeoutSec: number;
  /** The rule that "don't ask again" would keep, in words; null when this answer is never remembered. */
  scopeHint: string | null;
}

export const approvalMethods = {
  /** Fails with `not_found` once the request has been answered or has timed out. */
  'approval.answer': returns()(z.object({ requestId: z.string(), allow: z.boolean(), scope: z.optional(scope) })),
};
