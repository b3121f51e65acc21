import { EFFORTS } from '../providers/provider.ts';
import { type Command, usageError } from './command.ts';
import { code } from './markdown.ts';

const effort: Command = {
  name: 'effort',
  usage: `[${EFFORTS.join('|')}|default]`,
  summary: 'show or set how hard the model thinks',
  run(args, { session: { log, state } }) {
    const level = EFFORTS.find((candidate) => candidate === args.toLowerCase()) ?? null;
    if (args && !level && args.toLowerCase() !== 'default') throw usageError(effort);
    if (args) log.record('effort.set', { effort: level });
    return state.effort
      ? `Effort: ${state.effort}, or the nearest level that the model has.`
      : "Effort: the model's default.";
  },
};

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
  effort,
];
