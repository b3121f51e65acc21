import { type Command, type PromptCommand, usageError } from './command.ts';

const agent: Command = {
  name: 'agent',
  usage: '[list | create "<description>"]',
  summary: 'list the agents, or have a new one written for this project',
  queued: true,
  async run(args, context) {
    if (/^(list)?$/i.test(args))
      return (await import('../agent/delegation/listing.ts')).describeAgents(context.session);
    const wish = /^create\s+(.+)$/is
      .exec(args)?.[1]
      ?.replace(/^["'“](.*)["'”]$/s, '$1')
      .trim();
    if (!wish) throw usageError(agent);
    return (await import('../agent/delegation/create-agent.ts')).createAgent(wish, context);
  },
};

const review: PromptCommand = {
  name: 'review',
  usage: '[focus]',
  summary: 'review the staged, unstaged and untracked changes',
  expand: async (_args, context) => (await import('../agent/review.ts')).reviewRequest(context),
};

export const agentCommands = [agent, review];
