import type { ContextUse, StoredPayloads, Usage } from '../../protocol/events.ts';
import { costOf } from '../providers/facts.ts';
import { contextWindow } from '../providers/models.ts';
import type { Endpoint } from '../providers/provider.ts';
import { onPlan } from '../providers/vendors.ts';
import type { Session } from './session.ts';

/** Where the window is unknown, a history is still kept below the largest that any model has. */
const LARGEST_WINDOW = 1_000_000;

export const windowOf = async (session: Session, endpoint: Endpoint): Promise<number> =>
  (await contextWindow(endpoint, session.settings())) ?? LARGEST_WINDOW;

/** How full the window is: by the vendor's count for the request just answered, else by estimate. */
export async function contextUse(session: Session, endpoint: Endpoint, usage?: Usage): Promise<ContextUse> {
  const window = await contextWindow(endpoint, session.settings());
  const used = usage ? usage.inputTokens + usage.outputTokens : session.state.predictTokens();
  const { provider, model } = endpoint;
  return { used, window, percent: window && Math.round((used / window) * 100), estimated: !usage, provider, model };
}

/** Undefined for a session that has no usable model. */
export async function currentContext(session: Session): Promise<({ sessionId: string } & ContextUse) | undefined> {
  const { id: sessionId, state } = session;
  try {
    const context = await contextUse(session, session.endpoint());
    return { sessionId, ...context, estimated: context.used !== state.context?.used || state.context.estimated };
  } catch {
    return undefined;
  }
}

/** Priced per request, since long requests may cost more per token. */
export function priced(endpoint: Endpoint, usage: Usage): StoredPayloads['usage'] {
  if (onPlan(endpoint)) return { ...usage, plan: true };
  return { ...usage, costUsd: costOf(endpoint.provider, endpoint.model, usage) ?? undefined };
}
