// Picks the hooks that an event concerns, and gives them the input that Claude Code would.
import type { Mode } from '../../../protocol/modes.ts';
import type { ToolResult } from '../../agent/tool-runner.ts';
import type { Session } from '../../session/session.ts';
import { claudeName, claudeNames, toClaudeInput } from '../claude-tools.ts';
import { quoteWord } from '../shell-text.ts';
import { matchesPatterns, type PatternCall } from '../tool-patterns.ts';
import { type Hook, type HookEvent, matcherOf } from './hook-files.ts';
import { type HookRun, runHook } from './hook-process.ts';

export interface Occasion {
  event: HookEvent;
  /** What matchers are tried on, for an event that is not about a call. */
  subject?: string;
  fields?: Record<string, unknown>;
  call?: PatternCall & { callId: string };
  result?: ToolResult;
}

const PERMISSION_MODES: Record<Mode, string> = { plan: 'plan', accept: 'acceptEdits', auto: 'bypassPermissions' };

/** Starts each matching hook once, all together. */
export async function startHooks(
  hooks: Hook[],
  occasion: Occasion,
  session: Session,
  signalFor: (hook: Hook) => AbortSignal,
): Promise<{ hook: Hook; run: Promise<HookRun> }[]> {
  const { event, subject, fields, call, result } = occasion;
  const seen = call && asSeenByHooks(call);
  const subjects =
    call && seen ? [call.tool, ...claudeNames(seen.tool, seen.alias)] : subject === undefined ? undefined : [subject];
  const chosen = new Map<string, Hook>();
  for (const hook of hooks) {
    if (subjects && !subjects.some((name) => matcherOf(hook.matcher)?.(name))) continue;
    if (hook.if && !(seen && (await matchesPatterns([hook.if], seen, 'some', session)))) continue;
    chosen.set(JSON.stringify([hook.command, hook.args, hook.plugin?.name]), hook);
  }
  const toolInput = seen && toClaudeInput(seen.tool, seen.args, session.resolve);
  const { root, role } = session;
  const input = {
    session_id: root.id,
    transcript_path: root.log.path,
    ...(role && { agent_id: role.agentId, agent_type: role.name, agent_transcript_path: session.log.path }),
    cwd: session.workdir,
    permission_mode: PERMISSION_MODES[session.mode],
    hook_event_name: event,
    event,
    ...fields,
    ...(seen && {
      tool_name: seen.alias ?? claudeName(seen.tool),
      snowpea_tool_name: call.tool,
      tool_input: toolInput,
      tool_use_id: call.callId,
    }),
    ...(seen && result && resultFields(seen.tool, toolInput?.file_path, result)),
  };
  // In the root's directory: an agent's worktree may hold other scripts than those that the user trusted.
  return [...chosen.values()].map((hook) => ({ hook, run: runHook(hook, input, root, signalFor(hook)) }));
}

/** Claude Code commits through its shell, so that is where hooks guard commits. */
function asSeenByHooks(call: PatternCall): PatternCall {
  if (call.tool !== 'git_commit') return call;
  const paths = [call.args.paths ?? []].flat().map(String);
  const words = ['git', 'commit', '-m', String(call.args.message), ...(paths.length > 0 ? ['--', ...paths] : [])];
  return { ...call, tool: 'shell', args: { command: words.map(quoteWord).join(' ') } };
}

function resultFields(tool: string, filePath: unknown, { ok, output, error }: ToolResult): Record<string, unknown> {
  if (!ok) return { error: [error, output].filter(Boolean).join('\n') };
  if (tool === 'shell') return { tool_response: { stdout: output, stderr: '', interrupted: false } };
  return { tool_response: { success: true, filePath, output } };
}
