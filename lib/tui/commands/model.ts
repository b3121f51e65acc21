import type { App } from '../app.ts';
import { menu } from '../dialogs/menu.ts';
import { oneLine } from '../views/format.ts';
import type { UiCommand } from './command.ts';

async function pickModel(app: App): Promise<void> {
  const { session } = app.state;
  const options = await app.conversation.inOrder(async () =>
    session.model ? app.daemon.call('model.options', { sessionId: session.sessionId }) : undefined,
  );
  if (!options) return (await import('../session/first-launch.ts')).setUpProvider(app);
  const items = options.map(({ ref, detail }) => ({ label: oneLine(ref), detail: oneLine(detail), value: ref }));
  const start = options.findIndex(({ current }) => current);
  const picker = menu({ title: 'Model', items, start, verb: 'pick', searchable: true });
  app.pick(picker, (ref) => app.conversation.send(`/model ${ref}`));
}

export const modelCommand: UiCommand = {
  name: 'model',
  argsSchema: '[ref]',
  summary: 'pick a model or profile, or switch to the one named',
  bareOnly: true,
  run: pickModel,
};
