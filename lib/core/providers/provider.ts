import type { Usage } from '../../protocol/events.ts';
import type { Environment } from '../../protocol/home.ts';

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema with an object at its root. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  /** Unique in its session. A wire format maps it to what its vendor accepts. */
  callId: string;
  name: string;
  args: Record<string, unknown>;
}

/** What a wire format needs in order to hand a reply back to the model that wrote it: reasoning, signatures. */
export interface Replay {
  provider: string;
  model: string;
  data: unknown;
}

/** A PNG, JPEG, GIF or WebP image, or a PDF. */
export interface Media {
  name: string;
  mime: string;
  base64: string;
}

/**
 * Wire formats may rely on this of a history: it starts with a user message; text is well formed; no user or
 * tool message is blank; an assistant message has text or calls; its results follow it at once, in the calls' order.
 * Messages of one role may follow each other. A message never changes once it has been sent.
 */
export type Message =
  | { role: 'user'; text: string; media?: Media[] }
  | { role: 'assistant'; text: string; calls: ToolCall[]; replay?: Replay }
  | { role: 'tool'; callId: string; name: string; ok: boolean; text: string; media?: Media[] };

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface ModelRequest {
  sessionId: string;
  system: string;
  tools: ToolSpec[];
  messages: Message[];
  maxTokens: number;
  /** Becomes the nearest level that the model has. Without it, the vendor's default applies. */
  effort?: Effort;
}

export interface ReplyCall extends ToolCall {
  /** Why the arguments could not be read; `args` is then empty and the call must not run. */
  malformed?: string;
}

export interface Reply {
  text: string;
  /** Ids are the vendor's own, and may be empty or repeat. */
  calls: ReplyCall[];
  replay?: Replay;
  usage?: Usage;
  /** After `length`, `calls` may be cut short and must not run. `pause` asks for the request to be sent again. */
  stop: 'end' | 'length' | 'refusal' | 'pause';
}

export interface StreamListener {
  signal: AbortSignal;
  onText(text: string): void;
  onReasoning(text: string): void;
}

/** A sign-in, whose token takes the place of a key. */
export interface Login {
  /** Renews the token first if it is about to expire, or is the one that was `refused`. */
  token(env: Environment, refused?: string): Promise<string>;
}

/** Everything needed to reach one model. */
export interface Endpoint {
  provider: string;
  model: string;
  baseUrl: string;
  apiKey: string | undefined;
  /** Outranks `apiKey`; see `withToken`. */
  login?: Login;
  /** How long the server may stay silent. */
  stallTimeoutMs: number;
  /** The user's own figure for the context window. */
  window: number | undefined;
  /** The prompting client's environment, for its proxy variables. */
  env: Environment;
}

export type ProviderFault = 'auth' | 'quota' | 'unknown_model' | 'overflow' | 'transient' | 'rejected';

/** The message is one line for the user, naming the vendor, the cause and the next step. */
export class ProviderError extends Error {
  readonly fault: ProviderFault;
  readonly retryAfterMs: number | undefined;
  /** The server was not reached, or fell silent. */
  unanswered = false;

  constructor(fault: ProviderFault, message: string, retryAfterMs?: number) {
    super(message);
    this.fault = fault;
    this.retryAfterMs = retryAfterMs;
  }
}
