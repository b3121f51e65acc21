import type { AuthServer } from './auth-server.ts';
import type { Grant, Logins, Renewal } from './logins.ts';

export interface FlowStart {
  server: AuthServer;
  logins: Logins;
  /** Where the client listens on 127.0.0.1. Undefined when the user will paste the answer. */
  port: number | undefined;
  /** Random, and new for each attempt. */
  state: string;
  verifier: string;
  challenge: { code_challenge: string; code_challenge_method: 'S256' };
}

export interface Authorization {
  url: string;
  /** What the browser ends up showing, for the user to paste. */
  paste: 'code' | 'address';
  /** The query that `answer` carries. Undefined when it does not belong to this attempt. */
  read(answer: string): URLSearchParams | undefined;
  redeem(code: string, query: URLSearchParams): Promise<Grant>;
}

/** One vendor's way of signing in. */
export interface Flow {
  start(start: FlowStart): Promise<Authorization>;
  renew?(server: AuthServer, renewal: Renewal): Promise<Grant>;
  revoke?(server: AuthServer, renewal: Renewal): Promise<unknown>;
}
