import type { ErrorCode } from './errors.ts';
import type { SessionEvent } from './events.ts';

export interface RpcResponse {
  jsonrpc: '2.0';
  id: number | string | null;
  result?: unknown;
  error?: { code: number; message: string; data: { code: ErrorCode } };
}

export interface EventNotification {
  jsonrpc: '2.0';
  method: 'session.event';
  params: SessionEvent;
}

export const RPC_ERRORS = { invalidRequest: -32600, unknownMethod: -32601, invalidParams: -32602, failed: -32000 };
