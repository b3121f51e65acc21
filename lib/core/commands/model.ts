import type { Command } from './command.ts';
import { code } from './markdown.ts';

export const modelCommands: Command[] = [
  {
    name: 'model',
    usage: '[profile|vendor[:model]|model]',
    summary: 'show the model, or switch to another from the next turn on',
    run(args, { session }) {
      if (args) session.selectModel(args, 'session');
      const { provider, model } = session.endpoint();
      return `Model: ${code(`${provider}/${model}`)}`;
    },
  },
];
