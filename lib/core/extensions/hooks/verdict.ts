import * as z from 'zod/mini';
import { describeProblem } from '../../../protocol/schema-issue.ts';
import { abridge } from '../../session/steps.ts';
import { commandLineOf, type HookEvent } from './hook-files.ts';
import type { HookRun } from './hook-process.ts';

/** What the hooks of one event say, taken together. The strictest answer wins. */
export interface Verdict {
  /** Why the event's subject must not go ahead. */
  blocked?: string;
  /** Why the whole turn must end. */
  halted?: string;
  /** Why the user must be asked. */
  question?: string;
  approved?: boolean;
  updatedInput?: Record<string, unknown>;
  /** For the model. */
  context: string[];
  /** For the user. */
  messages: string[];
}

const MAX_TEXT_CHARS = 20_000;
const MAX_MESSAGE_CHARS = 500;
const PLAIN_OUTPUT_IS_CONTEXT: HookEvent[] = ['SessionStart', 'UserPromptSubmit'];

const text = z.nullish(z.string());
const answer = z.object({
  continue: z.nullish(z.boolean()),
  stopReason: text,
  systemMessage: text,
  decision: text,
  reason: text,
  hookSpecificOutput: z.nullish(
    z.object({
      permissionDecision: z.nullish(z.enum(['allow', 'deny', 'ask', 'defer'])),
      permissionDecisionReason: text,
      updatedInput: z.nullish(z.record(z.string(), z.unknown())),
      additionalContext: text,
    }),
  ),
});

type Answer = z.infer<typeof answer>;

export function verdictOf(runs: HookRun[]): Verdict {
  const verdict: Verdict = { context: [], messages: [] };
  const short = (written: string): string => abridge(written, MAX_TEXT_CHARS);
  for (const run of runs) {
    const { decision, reason, systemMessage, stopReason, hookSpecificOutput, continue: goesOn } = answerOf(run);
    const { permissionDecision, permissionDecisionReason, updatedInput, additionalContext } = hookSpecificOutput ?? {};
    const unexplained = `${nameOf(run)} gave no reason.`;
    if (goesOn === false) verdict.halted = short(stopReason || unexplained);
    if (systemMessage) verdict.messages.push(short(systemMessage));
    if (additionalContext) verdict.context.push(short(additionalContext));
    if (updatedInput) verdict.updatedInput = updatedInput;
    if (decision === 'block' || decision === 'deny' || permissionDecision === 'deny') {
      verdict.blocked = [verdict.blocked ?? [], short(permissionDecisionReason || reason || unexplained)]
        .flat()
        .join('\n');
    }
    if (permissionDecision === 'ask')
      verdict.question = abridge(permissionDecisionReason || 'a hook asks', MAX_MESSAGE_CHARS);
    verdict.approved ||= permissionDecision === 'allow' || decision === 'approve';
  }
  return verdict;
}

const nameOf = ({ hook }: HookRun): string => `The ${hook.event} hook ${abridge(commandLineOf(hook), 200)}`;

/** Exit codes and plain output, as the JSON that means the same. */
function answerOf(run: HookRun): Answer {
  const { hook, code, stdout, stderr } = run;
  const failure = (cause: string): Answer => {
    const message = `${nameOf(run)} failed: ${abridge(cause, MAX_MESSAGE_CHARS)}`;
    return hook.onFailure === 'block' ? { decision: 'block', reason: message } : { systemMessage: message };
  };
  if (code === 2) return { decision: 'block', reason: stderr.trim() };
  if (code !== 0) return failure([code !== null && `exit code ${code}`, stderr.trim()].filter(Boolean).join(', '));
  const output = stdout.trim();
  const json = parseObject(output);
  if (!json)
    return PLAIN_OUTPUT_IS_CONTEXT.includes(hook.event) ? { hookSpecificOutput: { additionalContext: output } } : {};
  const checked = answer.safeParse(json);
  return checked.success ? checked.data : failure(`in its output, ${describeProblem(checked.error.issues).message}`);
}

function parseObject(output: string): object | undefined {
  try {
    return output.startsWith('{') ? JSON.parse(output) : undefined;
  } catch {
    return undefined;
  }
}
