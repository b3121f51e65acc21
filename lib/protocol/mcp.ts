import * as z from 'zod/mini';
import { MCP_ACTIONS, type McpAction } from './mcp-actions.ts';
import { returns } from './method.ts';

const texts = z.optional(z.array(z.string()));

const mcpRequest = z.object({
  workdir: z.string(),
  action: z.enum(Object.keys(MCP_ACTIONS) as McpAction[]),
  /** The server's name; for `add`, its command follows. */
  operands: z.array(z.string()),
  global: z.optional(z.boolean()),
  preset: z.optional(z.string()),
  url: z.optional(z.string()),
  transport: z.optional(z.string()),
  header: texts,
  env: texts,
});
export type McpRequest = Omit<z.infer<typeof mcpRequest>, 'workdir'>;

export interface McpReport {
  json: unknown;
  /** With a heading row. */
  table?: string[][];
  /** Plain text, except for commands in backticks. */
  lines: string[];
}

export const mcpMethods = {
  /** What `/mcp` does, without a session. */
  'mcp.run': returns<McpReport>()(mcpRequest),
  /** `login` for a client that takes the browser's answer itself, on `port` of 127.0.0.1. */
  'mcp.startLogin': returns<{ url: string }>()(z.extend(mcpRequest, { port: z.optional(z.int()) })),
  /** `answer` is the address that the browser ended on. */
  'mcp.finishLogin': returns<McpReport>()(z.object({ answer: z.string() })),
};
