// What the user can add to the conversation besides words: `@path` and `!command`.
import { toolMessage } from '../session/conversation.ts';
import type { Session } from '../session/session.ts';
import { newId } from '../store/ids.ts';
import { builtinTools } from '../tools/registry.ts';
import { parseArguments } from '../tools/schema.ts';
import type { Tool } from '../tools/tool.ts';
import { note } from './prompts.ts';
import { runCalls, runTool } from './tool-runner.ts';

const MAX_MENTIONS = 50;
const MAX_COMMAND_SECONDS = 3600;

/** Reads each `@path` that exists into the conversation. It passes the gate, since a prompt may quote a stranger. */
export async function attachMentions(session: Session, prompt: string, signal: AbortSignal): Promise<void> {
  const mentions = new Set(
    Array.from(
      prompt.matchAll(/(?<![^\s(])@(?:"([^"\n]{1,1024})"|([^\s"]{1,1024}))/g),
      (match) => match[1] ?? match[2] ?? '',
    ),
  );
  for (const mention of [...mentions].slice(0, MAX_MENTIONS)) {
    const call = await callFor(session, mention);
    if (!call) continue;
    session.log.record('tool.call', call);
    for (const { result } of await runCalls(session, builtinTools, [call], signal)) {
      session.log.record('note', {
        text: note(`The user attached ${call.args.path}:\n${toolMessage(result).text}`),
        media: result.media,
      });
    }
  }
}

async function callFor(
  session: Session,
  mention: string,
): Promise<{ callId: string; name: string; args: { path: string } } | undefined> {
  // "look at @a.ts, then…": punctuation after a path is not part of it.
  for (const path of new Set([mention, mention.replace(/[.,;:!?)\]'、。，]+$/, '')])) {
    const info = path ? await session.backend.stat(session.resolve(path)).catch(() => undefined) : undefined;
    if (info) return { callId: newId('c'), name: info.kind === 'directory' ? 'list_dir' : 'read_file', args: { path } };
  }
  return undefined;
}

/** The user typed it, so it needs no approval. The model sees it and its output with the next prompt. */
export async function runUserShell(session: Session, command: string, signal: AbortSignal): Promise<'complete'> {
  const shell = builtinTools.find(({ name }) => name === 'shell') as Tool;
  const callId = newId('c');
  session.log.record('tool.call', { callId, name: shell.name, args: { command } });
  const args = parseArguments(shell, { command, timeout: MAX_COMMAND_SECONDS });
  const result = await runTool(session, shell, args, callId, signal);
  session.log.recordTogether([
    ['tool.result', result],
    ['note', { text: note(`The user ran a command:\n$ ${command}\n${toolMessage(result).text}`) }],
  ]);
  return 'complete';
}
