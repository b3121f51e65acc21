import { SnowpeaError } from '../../protocol/errors.ts';
import type { App } from '../app.ts';
import { noteBlock } from '../transcript/blocks.ts';
import type { UiCommand } from './command.ts';

async function setMouse({ display, state }: App, argument: string): Promise<void> {
  if (!display.layout.scroll) return state.transcript.add(noteBlock("Inline, the mouse is always the terminal's own"));
  if (!/^(on|off)$/i.test(argument)) throw new SnowpeaError('invalid_params', 'Type /mouse on or /mouse off.');
  const on = argument.toLowerCase() === 'on';
  display.terminal.setMouse(on);
  state.transcript.add(
    noteBlock(on ? 'The wheel scrolls; hold Shift to select text' : 'The mouse selects text; PgUp and PgDn scroll'),
  );
}

export const terminalCommands: UiCommand[] = [
  {
    name: 'mouse',
    argsSchema: '<on|off>',
    summary: 'full screen: scroll with the wheel, or select text',
    run: setMouse,
  },
  { name: 'exit', argsSchema: '', summary: 'leave snowpea', run: (app) => app.quit() },
];
