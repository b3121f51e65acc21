import type { ApprovalRequest } from '../../protocol/approvals.ts';
import type { Backend } from '../backends/backend.ts';
import type { Rule } from './allowlist.ts';

/** One reason to ask about a call. */
export interface Concern {
  /** `config` asks in every mode. `secret` and `config` are lifted by no rule. */
  kind: 'action' | 'outside' | 'secret' | 'config';
  risk: ApprovalRequest['risk'];
  note?: string;
  /** Without it, the answer cannot be remembered. */
  remedy?: {
    /** The rule that "don't ask again" adds, and the words that show it. */
    rule: Rule;
    label: string;
    liftedBy(rule: Rule): boolean;
  };
}

/** Where a call takes place. */
export interface Surroundings {
  backend: Backend;
  workdir: string;
  /** snowpea's own home, with links resolved. */
  home: string;
  outputFolder: string;
  resolve(path: string, from?: string): string;
}
