import { basename } from 'node:path';
import { addressedAgent } from '../../protocol/addressing.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import { MAX_PROMPT_CHARS } from '../../protocol/limits.ts';
import { storableLine } from '../../protocol/mcp-actions.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import { runModelTurn } from '../agent/turn.ts';
import { attachMentions, runUserShell } from '../agent/user-input.ts';
import { findCommand } from '../commands/registry.ts';
import { Library } from '../extensions/library.ts';
import type { Session } from './session.ts';

export interface Submission {
  text: string;
  /** Piped text. */
  input?: string;
  /** Paths, read before the prompt is accepted. */
  attachments?: string[];
  env: Environment;
  surface: SessionSummary['originSurface'];
}

/** Decides what a line from the user is (a command, a shell line, a task or a prompt), and starts or queues its turn. */
export async function submit(
  session: Session,
  { text, input, attachments = [], env, surface }: Submission,
): Promise<{ turnId: string; attached: boolean }> {
  const typed = text.trim();
  const prompt =
    [typed && text, input?.trim() && input].filter(Boolean).join('\n\n') ||
    attachments.map((path) => basename(path)).join(', ');
  if (!prompt) throw new SnowpeaError('invalid_params', 'The prompt is empty. Say what you want done.');
  if (prompt.length > MAX_PROMPT_CHARS) {
    throw new SnowpeaError('invalid_params', 'The prompt is over 16 MB. Save it to a file and name the file instead.');
  }
  const prepare = (): void => {
    session.useEnvironment(env);
    session.surface = surface;
  };

  const [, name, args = ''] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(typed) ?? [];
  const command = name && findCommand(name, { core: session.core, workdir: session.workdir, env });
  // Anything else, such as `/notes.txt is empty`, is a prompt.
  if (name && !command && /^[\w:-]+$/.test(name)) {
    throw new SnowpeaError('not_found', `There is no command /${name}. /help lists them.`);
  }
  if (command && 'run' in command) {
    const run = async (signal: AbortSignal): Promise<'complete'> => {
      if (command.queued) session.beginTurn();
      const answer = await command.run(args, { session, signal, env });
      if (answer) session.log.record('message.done', { role: 'system', text: answer });
      return 'complete';
    };
    const work = {
      prompt: storableLine(typed),
      command: command.name,
      prepare: command.queued ? prepare : undefined,
      run,
    };
    return { turnId: session.turns.submit(work, !command.queued), attached: false };
  }

  // Only at a keyboard: a script's prompt is often someone else's text, and `![screenshot](…)` is no command.
  if (surface === 'tui' && /^!\s*\S/.test(typed)) {
    const run = (signal: AbortSignal): Promise<'complete'> => runUserShell(session, typed.slice(1).trim(), signal);
    return { turnId: session.turns.submit({ prompt: typed, command: '!', prepare, run }), attached: false };
  }

  const addressed = addressedAgent(typed);
  if (addressed && (!addressed.mayBeVariable || Library.of(session).findAgent(addressed.name))) {
    const task = [addressed.task, input?.trim() && input].filter(Boolean).join('\n\n');
    const run = async (signal: AbortSignal): Promise<'complete'> => {
      const { runAddressed } = await import('../agent/delegation/addressed.ts');
      return runAddressed(session, { agent: addressed.name, task, prompt }, signal);
    };
    return { turnId: session.turns.submit({ prompt, command: '$', prepare, run }), attached: false };
  }

  const captured =
    attachments.length > 0
      ? await (await import('../attachments/capture.ts')).capture(session, attachments)
      : undefined;
  const turnId = session.turns.submit({
    prompt,
    attachments: captured?.files,
    prepare,
    async run(signal) {
      const endpoint = session.endpoint();
      session.beginTurn();
      const expanded = await admitPrompt(
        session,
        prompt,
        signal,
        command ? () => command.expand(args, { session, signal }) : undefined,
      );
      if (command) session.log.record('note', { topic: `command:${command.name}`, text: expanded });
      captured?.deliver();
      await attachMentions(session, `${typed}\n${expanded}`, signal);
      return runModelTurn(session, endpoint, signal);
    },
  });
  return { turnId, attached: captured !== undefined };
}

/** A prompt that a hook refuses, or whose command fails, leaves the conversation again. Returns the command's text. */
async function admitPrompt(
  { hooks, log, state }: Session,
  prompt: string,
  signal: AbortSignal,
  expand: (() => Promise<string>) | undefined,
): Promise<string> {
  const from = state.conversation.steps.at(-1)?.seq ?? state.seq;
  try {
    await hooks.beforePrompt(prompt, signal);
    return (await expand?.()) ?? '';
  } catch (error) {
    log.record('history.withdrawn', { from });
    throw error;
  } finally {
    hooks.tellOpening();
  }
}
