import { type MethodName, methods, type Params, type Result } from '../protocol/api.ts';
import { describeFailure, type Failure } from '../protocol/errors.ts';
import { RPC_ERRORS, type RpcResponse } from '../protocol/rpc.ts';
import { describeProblem } from '../protocol/schema-issue.ts';
import type { Connection } from './connection.ts';
import type { Daemon } from './daemon.ts';

export interface Call {
  daemon: Daemon;
  client: Connection;
}

export type Handlers = {
  [Name in MethodName]: (params: Params<Name>, call: Call) => Result<Name> | Promise<Result<Name>>;
};

/** Answers one JSON-RPC request. This is where a client's input is validated. */
export async function dispatch(message: unknown, handlers: Handlers, call: Call): Promise<RpcResponse> {
  const {
    id = null,
    method,
    params = {},
  } = (message ?? {}) as { id?: RpcResponse['id']; method?: unknown; params?: unknown };
  const refuse = (code: number, failure: Failure): RpcResponse => ({
    jsonrpc: '2.0',
    id,
    error: { code, message: failure.message, data: { code: failure.code } },
  });
  if (typeof method !== 'string') {
    return refuse(RPC_ERRORS.invalidRequest, {
      code: 'invalid_params',
      message: 'Send one JSON-RPC request per line.',
    });
  }
  if (!Object.hasOwn(methods, method)) {
    const message = `The daemon has no method ${method}. If it is an older build, run \`snowpea daemon stop\`.`;
    return refuse(RPC_ERRORS.unknownMethod, { code: 'not_found', message });
  }
  const name = method as MethodName;
  const checked = methods[name].params.safeParse(params);
  if (!checked.success) {
    const message = `${name}: ${describeProblem(checked.error.issues).message}.`;
    return refuse(RPC_ERRORS.invalidParams, { code: 'invalid_params', message });
  }
  try {
    return { jsonrpc: '2.0', id, result: await handlers[name](checked.data as never, call) };
  } catch (error) {
    const failure = describeFailure(error);
    if (failure.code === 'internal') console.error(error);
    return refuse(RPC_ERRORS.failed, failure);
  }
}
