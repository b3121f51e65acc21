import { hookClaims } from '../extensions/hooks/project-hooks.ts';
import { serverClaims } from '../extensions/mcp/claims.ts';
import type { ClaimSource } from './trust.ts';

/** What needs trust in a project besides its settings file. These run whenever a session opens, so keep them light. */
export const CLAIM_SOURCES: ClaimSource[] = [hookClaims, serverClaims];
