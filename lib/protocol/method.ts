import type * as z from 'zod/mini';

/** One RPC method: the schema that the daemon checks its parameters with, and the type of its result. */
export interface Method<Schema extends z.ZodMiniType = z.ZodMiniType, Result = unknown> {
  params: Schema;
  /** Never set; carries the type. */
  result?: Result;
}

export function returns<Result = null>(): <Schema extends z.ZodMiniType>(params: Schema) => Method<Schema, Result> {
  return (params) => ({ params });
}
