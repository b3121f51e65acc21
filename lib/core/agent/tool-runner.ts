import { describeFailure, type Failure, SnowpeaError } from '../../protocol/errors.ts';
import type { StoredPayloads } from '../../protocol/events.ts';
import type { PermissionClass } from '../../protocol/modes.ts';
import type { GateRequest } from '../permissions/gate.ts';
import type { ReplyCall, ToolCall } from '../providers/provider.ts';
import type { Session } from '../session/session.ts';
import { parseArguments } from '../tools/schema.ts';
import type { Effect, Tool, ToolOutcome } from '../tools/tool.ts';

export type ToolResult = StoredPayloads['tool.result'];

export interface CallOutcome {
  call: ToolCall;
  result: ToolResult;
  denied?: boolean;
  /** Set for a call that passed the gate. */
  ran?: { tool: Tool; effects: Effect[] };
}

/** With a `question`, the user is asked whatever the mode and the rules allow. */
type Call = ReplyCall & { question?: string };

/** How many neighbouring calls of a class run together. Agents have a queue of their own. */
const TOGETHER: Partial<Record<PermissionClass, number>> = { read: 8, delegate: Number.POSITIVE_INFINITY };
const NOT_RUN = 'Not run: the turn was stopped first.';

/** Runs one reply's calls: neighbouring reads or delegations together, others alone and in order. Each gets a result. */
export async function runCalls(
  session: Session,
  tools: Tool[],
  calls: Call[],
  signal: AbortSignal,
  denialsLeft = Number.POSITIVE_INFINITY,
): Promise<CallOutcome[]> {
  const outcomes: CallOutcome[] = [];
  const running = new Set<Promise<void>>();
  let runningClass: PermissionClass | undefined;
  const finish = (outcome: CallOutcome): void => {
    outcomes.push(outcome);
    session.log.record('tool.result', outcome.result);
  };
  try {
    for (const call of calls) {
      if (outcomes.filter(({ denied }) => denied).length >= denialsLeft) {
        finish({ call, result: failedResult(call, NOT_RUN) });
        continue;
      }
      const tool = tools.find(({ name }) => name === call.name);
      const together = (tool && TOGETHER[tool.permission]) ?? 1;
      if (tool?.permission !== runningClass || running.size >= together) await drain(running);
      runningClass = tool?.permission;
      // Admitted one at a time, so that "don't ask again" already holds for the next call.
      const admission = await admit(session, call, tool ?? tools, signal);
      if ('result' in admission) finish(admission);
      else {
        const { tool, args, request } = admission;
        const done = runTool(session, tool, args, call.callId, signal).then((result) => {
          finish({ call, result: { ...result, name: call.name }, ran: { tool, effects: request.effects } });
          return session.hooks.afterTool({ ...request, callId: call.callId }, result, signal);
        });
        done.catch(() => {});
        running.add(done);
        if (together === 1) await drain(running);
      }
    }
  } finally {
    await drain(running);
  }
  return outcomes;
}

async function drain(running: Set<Promise<void>>): Promise<void> {
  const settled = await Promise.allSettled(running);
  running.clear();
  for (const outcome of settled) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Checks a call's name, arguments and permission. `found` is its tool, or all tools when it names none of them. */
async function admit(
  session: Session,
  call: Call,
  found: Tool | Tool[],
  signal: AbortSignal,
): Promise<CallOutcome | { tool: Tool; args: unknown; request: GateRequest }> {
  let denial: Failure | undefined;
  try {
    signal.throwIfAborted();
    if (call.malformed) throw new SnowpeaError('invalid_params', call.malformed);
    if (Array.isArray(found)) {
      throw new SnowpeaError(
        'not_found',
        `There is no tool ${call.name}. Use ${found.map(({ name }) => name).join(', ')}.`,
      );
    }
    const examine = (given: Call['args']): { args: unknown; request: GateRequest } => {
      const args = parseArguments(found, given);
      return {
        args,
        request: {
          tool: found.name,
          alias: found.alias,
          permission: found.permission,
          args: given,
          effects: found.effects(args),
        },
      };
    };
    const asked = examine(call.args);
    const meant = await found.forward?.(asked.args, signal);
    if (meant) return { ...(await admit(session, { ...call, args: meant.args }, meant.tool, signal)), call };
    const advice = await session.hooks.beforeTool({ ...asked.request, callId: call.callId }, signal);
    const { args, request } = advice.args ? examine(advice.args) : asked;
    const { approved, question = call.question } = advice;
    denial = advice.denial ?? (await session.gate.check({ ...request, approved, question }, signal));
    signal.throwIfAborted();
    if (!denial) return { tool: found, args, request };
  } catch (error) {
    return { call, result: failedResult(call, signal.aborted ? NOT_RUN : describeFailure(error).message) };
  }
  session.log.record('error', denial);
  // A hook's block is often a correction, which the model should be free to act on as often as it takes.
  return { call, result: failedResult(call, denial.message), denied: denial.code !== 'hook_denied' };
}

function failedResult({ callId, name }: ToolCall, error: string): ToolResult {
  return { callId, name, ok: false, output: '', error };
}

/** Runs a call that needs no further check. */
export async function runTool(
  session: Session,
  tool: Tool,
  args: unknown,
  callId: string,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { backend, workdir, resolve, workspace, outputFolder, mediaFolder, log } = session;
  let outcome: ToolOutcome;
  try {
    outcome = await tool.run(args, {
      session,
      backend,
      workdir,
      resolve,
      workspace,
      outputFolder,
      mediaFolder,
      audioFolder: session.audioFolder,
      signal,
      settings: session.settings(),
      env: session.env,
      maxOutputChars: session.settings().tools.max_output_chars,
      mask: log.secrets.mask,
      allows: (effects) => session.gate.passes({ tool: tool.name, permission: tool.permission, args: {}, effects }),
      reportOnce: (failure) => session.root.state.errorCodes.has(failure.code) || log.record('error', failure),
      showDiff: (path, patch) => log.record('diff', { callId, path, patch }),
      showSpeech: (spoken) => log.record('audio.spoken', spoken),
      showProgress: (tail) => log.broadcast('tool.progress', { callId, tail }),
    });
  } catch (error) {
    outcome = { output: '', error: signal.aborted ? 'Interrupted.' : describeFailure(error).message };
  }
  const { name } = tool;
  if (typeof outcome === 'string') return { callId, name, ok: true, output: outcome, error: null };
  return { callId, name, ok: outcome.error === null, ...outcome };
}
