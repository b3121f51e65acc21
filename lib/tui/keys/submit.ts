import type { App } from '../app.ts';
import { findCommand } from '../commands/registry.ts';
import { resumeOffered } from '../commands/sessions.ts';

/** Sends the draft, or runs it when it is one of the interface's own commands. */
export async function submit(app: App): Promise<void> {
  const { draft, completion } = app.state;
  if (!draft.text.trim() && app.state.chips.length === 0) return;
  if (draft.text === 'R' && app.conversation.offered) return resumeOffered(app);
  const typed = draft.take();
  const text = /^\s*\/\S*\s*$/.test(typed) ? typed.trim() : typed.trimEnd();
  completion.close();
  app.display.layout.scroll?.(Number.POSITIVE_INFINITY);
  const own = findCommand(text);
  const work = own ? own.command.run(app, own.argument) : app.conversation.send(text);
  // A draft that was put aside to browse the history comes back.
  const { setAside } = app.history;
  app.history.add(text);
  if (setAside) draft.recall(setAside);
  await work;
}
