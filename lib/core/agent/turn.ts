import { SnowpeaError } from '../../protocol/errors.ts';
import type { TurnEnd } from '../../protocol/events.ts';
import { mcpToolsFor } from '../extensions/mcp/turn-tools.ts';
import type { Endpoint, Message, Reply, ReplyCall } from '../providers/provider.ts';
import { contextUse, priced } from '../session/context.ts';
import type { Entry } from '../session/event-log.ts';
import type { Session } from '../session/session.ts';
import { textTokens } from '../session/token-estimate.ts';
import { newId } from '../store/ids.ts';
import { activeTools } from '../tools/catalog.ts';
import { toolSpec } from '../tools/schema.ts';
import type { Tool } from '../tools/tool.ts';
import { startingInstructions, tellNestedInstructions } from './instructions.ts';
import { modeNote, note, systemPrompt } from './prompts.ts';
import { RepeatGuard } from './repeat-guard.ts';
import { requestReply } from './request-reply.ts';
import { runCalls } from './tool-runner.ts';
import { WindowKeeper } from './window-keeper.ts';

const MAX_DENIALS = 3;
const REPEATS_TO_WARN = 3;
const REPEATS_TO_STOP = 5;
const CUT_OFF = 'The reply hit the output limit, so its calls were not run. Do the work in smaller pieces.';

/** Asks the model, runs the tools that it calls, and asks again, until it answers without a call. */
export async function runModelTurn(session: Session, endpoint: Endpoint, signal: AbortSignal): Promise<TurnEnd> {
  const settings = session.settings();
  const { role } = session;
  const maxTokens = settings.agent.max_tokens;
  const maxRounds = Math.min(settings.agent.max_tool_rounds, role?.maxRounds ?? Number.POSITIVE_INFINITY);
  const available = [...activeTools(settings, session.env), ...(await mcpToolsFor(session.root, signal))];
  const tools = role?.toolsFrom(available, session) ?? available;
  if (available.length === 0)
    session.log.broadcast('notice', { message: 'No tool is active. Run: snowpea setup tools' });
  const prefix = {
    sessionId: session.id,
    system: await fixPrefix(session, tools),
    tools: tools.map(toolSpec),
    maxTokens,
  };
  const { conversation } = session.state;
  const keeper = new WindowKeeper(session, endpoint, signal);
  const guard = new RepeatGuard();
  const visitedFolders = new Set<string>();
  let denials = 0;

  for (let round = 0; round < maxRounds; round++) {
    signal.throwIfAborted();
    const reply = await keeper.send(async () => {
      if (session.mode === 'plan' || conversation.noteOn('mode')) session.tell('mode', modeNote(session.mode));
      session.skills.tellChanges();
      const ask = (messages: Message[]): Promise<Reply> =>
        requestReply(session, endpoint, { ...prefix, effort: session.state.effort ?? undefined, messages }, signal);
      if (!conversation.hadMedia) return ask(conversation.messages());
      return (await import('../attachments/send-media.ts')).sendWithMedia(session, endpoint, ask);
    });
    const calls = recordReply(session, endpoint, reply);
    session.log.record('context', await contextUse(session, endpoint, reply.usage));
    if (calls.length === 0 && reply.stop !== 'pause') {
      const end = conclude(session, reply, maxTokens);
      if (!(await session.hooks.objectToStop(reply.text, signal))) return end;
    }

    const outcomes = await runCalls(session, tools, calls, signal, MAX_DENIALS - denials);
    for (const effect of outcomes.flatMap(({ ran }) => ran?.effects ?? [])) {
      if (effect.kind === 'fetch') continue;
      await tellNestedInstructions(
        session,
        session.resolve(effect.kind === 'shell' ? effect.cwd : effect.path),
        visitedFolders,
      );
    }
    denials += outcomes.filter(({ denied }) => denied).length;
    if (denials >= MAX_DENIALS) return 'denied';
    if (session.hooks.halted) return 'complete';
    const finished = outcomes.some(({ ran, result }) => result.ok && ran?.tool.endsTurn);
    if (finished && !(await session.hooks.objectToStop(reply.text, signal))) return 'complete';

    const repeat = guard.observe(outcomes);
    if (repeat?.times === REPEATS_TO_WARN) {
      session.log.record('note', {
        text: note(`The same ${repeat.name} call keeps failing. Change your approach, or explain what blocks you.`),
      });
    } else if (repeat?.times === REPEATS_TO_STOP) {
      const stopped = `Stopped: the model made the same failing ${repeat.name} call ${repeat.times} times.`;
      throw new SnowpeaError('turn_limit', `${stopped} Give it a hint and continue.`);
    }
  }
  const limit = maxRounds === role?.maxRounds ? 'max_turns in its definition' : 'agent.max_tool_rounds';
  throw new SnowpeaError(
    'turn_limit',
    `Stopped after ${maxRounds} rounds of tool calls. ${role ? 'Split the task' : 'Say "continue"'}, or raise ${limit}.`,
  );
}

/** Keeps the start of every request the same, so that vendors' caches and reasoning signatures stay valid. */
async function fixPrefix(session: Session, tools: Tool[]): Promise<string> {
  session.systemPrompt ??= session.log.secrets.mask(
    systemPrompt(
      session.workdir,
      [...(await startingInstructions(session)), ...session.skills.promptSections(tools)],
      session.role?.prompt,
    ),
  );
  const prefix = { system: session.systemPrompt, tools: tools.map(({ name }) => name) };
  const previous = session.state.conversation.prefix;
  if (previous?.system !== prefix.system || previous.tools.join() !== prefix.tools.join()) {
    session.log.record('prefix.set', { ...prefix, toolTokens: textTokens(JSON.stringify(tools.map(toolSpec))) });
  }
  return prefix.system;
}

/** Stores the reply before any of its calls runs, and returns the calls under ids that are unique in the session. */
function recordReply({ log, state }: Session, endpoint: Endpoint, reply: Reply): ReplyCall[] {
  const taken = new Set<string>();
  const calls = (reply.stop === 'refusal' ? [] : reply.calls).map((call) => {
    const usable = call.callId && !taken.has(call.callId) && !state.conversation.hasCall(call.callId);
    const callId = usable ? call.callId : newId('call');
    taken.add(callId);
    return reply.stop === 'length' ? { ...call, callId, args: {}, malformed: CUT_OFF } : { ...call, callId };
  });
  const entries: Entry[] = [['reply', { replay: reply.replay }]];
  if (reply.text) entries.push(['message.done', { text: reply.text, role: 'assistant' }]);
  for (const { callId, name, args } of calls) entries.push(['tool.call', { callId, name, args }]);
  if (reply.usage) entries.push(['usage', priced(endpoint, reply.usage)]);
  log.recordTogether(entries);
  return calls;
}

function conclude(session: Session, { stop, text }: Reply, maxTokens: number): TurnEnd {
  if (stop === 'length') {
    throw new SnowpeaError(
      'turn_limit',
      `The reply was cut off at its limit of ${maxTokens} tokens. Say "continue", or raise agent.max_tokens.`,
    );
  }
  if (stop === 'refusal')
    throw new SnowpeaError('provider_error', 'The model declined to answer. Rephrase, or try another model.');
  if (!text.trim()) session.log.broadcast('notice', { message: 'The model ended its turn without a reply.' });
  return 'complete';
}
