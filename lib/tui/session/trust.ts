import { plural } from '../../protocol/plural.ts';
import { escapeControls } from '../../render/sanitize.ts';
import { style } from '../../render/theme.ts';
import type { App } from '../app.ts';
import { menu } from '../dialogs/menu.ts';
import { noteBlock } from '../transcript/blocks.ts';
import { hanging } from '../views/format.ts';

const EXPLANATION = 'Its own settings can run commands without asking and send your code elsewhere. They are inactive:';

/** Asks whether the project's own settings, described by `lines`, may apply. */
export async function askTrust(app: App, lines: string[]): Promise<void> {
  const { session, transcript } = app.state;
  const dialog = menu({
    title: 'Trust this project?',
    body: (width) => [
      ...hanging('', [EXPLANATION], Math.min(width, 72)),
      ...lines.flatMap((line) => hanging('  • ', escapeControls(line).split('\n'), width)),
    ],
    items: [
      { label: 'No, leave them inactive', hotkey: 'n', value: false },
      { label: 'Yes, trust these settings', hotkey: 'y', value: true },
    ],
    mustRead: true,
    verb: 'confirm',
    border: style.warning,
  });
  if (await app.ask(dialog, 'trust')) {
    const { trusted } = await app.daemon.call('project.trust', { workdir: session.workdir, only: lines });
    transcript.add(noteBlock(`Trusted ${plural(trusted.length, 'project setting')}`));
  } else transcript.add(noteBlock("The project's settings stay inactive. `snowpea trust` activates them."));
}
