import * as z from 'zod/mini';
import type { ApprovalRequest } from './approvals.ts';
import type { ContextUse, ModelChoice, SessionEvent, Usage } from './events.ts';
import { returns } from './method.ts';
import { MODES, type Mode } from './modes.ts';
import type { Question } from './questions.ts';

export interface SessionSummary {
  sessionId: string;
  workdir: string;
  mode: Mode;
  provider: string | null;
  model: string | null;
  createdAt: string;
  updatedAt: string;
  /** Cut to 200 characters. */
  lastPrompt: string | null;
  originSurface: 'tui' | 'headless';
  seq: number;
  contextUsed: number | null;
  contextWindow: number | null;
}

/** What the command line says about the session to open. */
export interface SessionFlags {
  mode?: Mode;
  provider?: string;
  resume?: string;
  mayMove?: boolean;
  approveNone: boolean;
}

export interface OpenedSession {
  sessionId: string;
  workdir: string;
  mode: Mode;
  /** Null while no vendor is configured. */
  model: ModelChoice | null;
  usage: Usage;
  context: ContextUse | null;
  /** One line for each project setting that stays inactive until `project.trust`. */
  untrusted: string[];
  /** The files that hold them, relative to the project. */
  untrustedFiles: string[];
  /** Problems to show once, such as damaged records in the log. */
  warnings: string[];
  /** With `replay`: the newest stored events, then what a running turn has queued and streamed so far. */
  events: SessionEvent[];
  /** True when `events` leaves out the start of a long session. */
  truncated: boolean;
  pendingApprovals: ApprovalRequest[];
  pendingQuestions: Question[];
  /** The settings ask for replies to be read aloud. */
  autoSpeak: boolean;
}

const session = { sessionId: z.string() };

export const sessionMethods = {
  /** Opens a new session, or the saved one named by `resume`, and sends this client its events from then on. */
  'session.open': returns<OpenedSession>()(
    z.object({
      workdir: z.string(),
      surface: z.enum(['tui', 'headless']),
      resume: z.optional(z.string()),
      /** A resumed session whose directory is gone continues in `workdir`. */
      mayMove: z.optional(z.boolean()),
      replay: z.optional(z.boolean()),
      mode: z.optional(z.enum(MODES)),
      provider: z.optional(z.string()),
    }),
  ),
  /** Stops sending events. The session closes once it has no client and no turn. */
  'session.leave': returns()(z.object(session)),
  /**
   * Starts or queues a prompt, a `/command` or a `!shell` line; its events may arrive before the result.
   * `input` is piped text: it joins the prompt but is never read as a command.
   * `attachments` are paths, read before this returns. A command takes none, and answers `attached: false`.
   */
  'session.prompt': returns<{ turnId: string; attached: boolean }>()(
    z.object({
      ...session,
      text: z.string(),
      input: z.optional(z.string()),
      attachments: z.optional(z.array(z.string())),
    }),
  ),
  /** Ends the running turn and drops the queue. */
  'session.interrupt': returns()(z.object({ ...session, reason: z.optional(z.enum(['interrupted', 'timeout'])) })),
  'session.setMode': returns()(z.object({ ...session, mode: z.enum(MODES) })),
  /** Newest first. A session is saved, and so listed as closed, from its first prompt on. */
  'session.list': returns<SessionSummary[]>()(
    z.object({ includeClosed: z.optional(z.boolean()), workdir: z.optional(z.string()), limit: z.optional(z.int()) }),
  ),
  /** Every live session that has a model. */
  'session.context': returns<({ sessionId: string } & ContextUse)[]>()(z.object({})),
  'session.delete': returns<{ deleted: string[] }>()(z.object(session)),
  /** Deletes the saved sessions of `workdir`, or all of them without it; live ones are skipped. */
  'session.clear': returns<{ deleted: string[]; skipped: string[] }>()(z.object({ workdir: z.optional(z.string()) })),
};
