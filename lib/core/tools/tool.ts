import type * as z from 'zod/mini';
import type { StoredMedia } from '../../protocol/attachments.ts';
import type { Spoken } from '../../protocol/audio.ts';
import type { Failure } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import type { PermissionClass } from '../../protocol/modes.ts';
import type { Backend } from '../backends/backend.ts';
import type { Session } from '../session/session.ts';
import type { Settings } from '../settings/schema.ts';
import type { Workspace } from './workspace.ts';

/** What a call would do, as the gate sees it. Paths are as the model wrote them. */
export type Effect =
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string }
  | { kind: 'shell'; command: string; cwd: string }
  | { kind: 'fetch'; host: string };

export interface ToolContext {
  /** For the few tools that act on the session itself rather than on the machine. */
  session: Session;
  backend: Backend;
  /** The project directory, with links resolved. */
  workdir: string;
  /** Makes a path that the model wrote absolute, exactly as the gate did. */
  resolve(path: string): string;
  /** What the session remembers between calls: files seen and commands left running. */
  workspace: Workspace;
  settings: Settings;
  /** The environment of the client whose turn runs. */
  env: Environment;
  signal: AbortSignal;
  maxOutputChars: number;
  /** A private folder, deleted with the session and readable without asking, for output too long to return. */
  outputFolder: string;
  /** Where images and PDFs for the model are kept. */
  mediaFolder: string;
  /** Where speech is written. */
  audioFolder: string;
  /** Hides configured keys. Results are masked anyway; call it before cutting or saving text. */
  mask(text: string): string;
  /** Whether the gate would pass further effects of this call without a question. */
  allows(effects: Effect[]): Promise<boolean>;
  /** Tells the user of a problem that does not end the turn, once in a session for each code. */
  reportOnce(failure: Failure): void;
  showDiff(path: string, patch: string): void;
  showSpeech(spoken: Spoken): void;
  /** Shows the last lines of a running command. */
  showProgress(tail: string): void;
}

/** Text alone is a success. A tool may also fail by throwing; the model then reads the message. */
export type ToolOutcome =
  string | { output: string; error: string } | { output: string; error: null; media: StoredMedia };

export interface Tool<Args = unknown> {
  name: string;
  /** Claude Code's name for an MCP tool, which hooks, skills and agents may know it by. */
  alias?: string;
  category: string;
  permission: PermissionClass;
  /** For the model. Sent with every request, so each word counts. */
  description: string;
  parameters: z.ZodMiniType<Args>;
  /** The service behind the tool, for listings. Must not use the network. */
  provider?(settings: Settings, env: Environment): string | undefined;
  /** For a tool whose class depends on its service; undefined when it has none, which makes it inactive. */
  permissionWith?(settings: Settings, env: Environment): PermissionClass | undefined;
  /** For a tool that checks its own arguments: the model is shown this schema, and what it sends is passed as given. */
  foreignSchema?: Record<string, unknown>;
  /** Agents do not get it: it speaks to the user. */
  rootOnly?: true;
  /** A call that succeeds is the turn's answer. */
  endsTurn?: true;
  /** For a tool that stands for others: the call that is checked and run in its place. */
  forward?(
    args: NoInfer<Args>,
    signal: AbortSignal,
  ): Promise<{ tool: Tool; args: Record<string, unknown> } | undefined>;
  effects(args: NoInfer<Args>): Effect[];
  run(args: Args, context: ToolContext): Promise<ToolOutcome>;
}

/** Infers the arguments from the schema. */
export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool;
}
