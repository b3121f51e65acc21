import type { App } from '../app.ts';
import type { UiCommand } from './command.ts';

export async function showHelp(app: App): Promise<void> {
  await (await import('../dialogs/help-panel.ts')).openHelpPanel(app);
}

export const helpCommand: UiCommand = {
  name: 'help',
  argsSchema: '',
  summary: 'show the commands and keys',
  bareOnly: true,
  run: showHelp,
};
