import { join } from 'node:path';
import type { ApprovalRequest, ApprovalScope } from '../../protocol/approvals.ts';
import type { EventLog } from '../session/event-log.ts';
import { appendRecord } from '../store/jsonl.ts';

export interface Answer {
  decision: 'allow' | 'deny' | 'timeout' | 'cancelled';
  scope: ApprovalScope;
  by: string;
}

/** One session's open questions. The first answer wins, silence denies, and every outcome is audited. */
export class Approvals {
  private readonly open = new Map<string, { request: ApprovalRequest; settle(answer: Answer): void }>();
  private readonly log: EventLog;
  private readonly auditPath: string;

  constructor(log: EventLog, home: string) {
    this.log = log;
    this.auditPath = join(home, 'logs', 'approvals.jsonl');
  }

  get pending(): ApprovalRequest[] {
    return [...this.open.values()].map(({ request }) => this.log.secrets.clean(request));
  }

  async ask(request: ApprovalRequest, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const { requestId, sessionId, agent, tool } = request;
    const { decision, scope, by } = await new Promise<Answer>((resolve) => {
      const settle = (answer: Answer): void => {
        this.open.delete(requestId);
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        resolve(answer);
      };
      const cancel = (): void => settle({ decision: 'cancelled', scope: 'once', by: 'interrupt' });
      const timer = setTimeout(settle, request.timeoutSec * 1000, {
        decision: 'timeout',
        scope: 'once',
        by: 'timeout',
      });
      signal.addEventListener('abort', cancel);
      this.open.set(requestId, { request, settle });
      this.log.broadcast('approval.requested', request);
    });
    this.log.broadcast('approval.resolved', { requestId, allowed: decision === 'allow' });
    const ts = new Date().toISOString();
    appendRecord(this.auditPath, {
      format: 1,
      ts,
      requestId,
      sessionId,
      agent,
      tool,
      decision,
      by,
      scope,
      unattended: false,
    });
    return { decision, scope, by };
  }

  /** False when the request is not open here. */
  answer(requestId: string, answer: Answer): boolean {
    const entry = this.open.get(requestId);
    entry?.settle(entry.request.scopeHint === null ? { ...answer, scope: 'once' } : answer);
    return entry !== undefined;
  }
}
