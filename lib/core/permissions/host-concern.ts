import { literalPattern, matchLength } from './allowlist.ts';
import type { Concern } from './concern.ts';

/** A rule must match the whole host, or one for `example.com` would cover `example.com.other.net`. */
export function hostConcern(host: string): Concern {
  return {
    kind: 'action',
    risk: 'medium',
    note: `this contacts ${host}`,
    remedy: {
      rule: { target: 'fetch', pattern: `^${literalPattern(host)}$` },
      label: `fetch ${host}`,
      liftedBy: ({ target, pattern }) =>
        target === 'fetch' && matchLength({ target, pattern: `(?:${pattern})$` }, host) >= 0,
    },
  };
}
