import type { Workflow } from '../workflows/run.ts';
import { type Command, type CommandContext, usageError } from './command.ts';

async function start(name: string, workflow: Workflow, args: string, context: CommandContext): Promise<undefined> {
  const { Run } = await import('../workflows/run.ts');
  await new Run(name, context).perform(workflow, args);
}

export const workflowCommands: Command[] = [
  {
    name: 'ralph',
    usage: '[task]',
    summary: 'PRD loop: stories with acceptance criteria, implement, verify, review until APPROVE',
    queued: true,
    run: async (args, context) => start('ralph', (await import('../workflows/ralph/ralph.ts')).ralph, args, context),
  },
  {
    name: 'ultrawork',
    usage: '<task>',
    summary: 'split into independent parts, run them on concurrent subagents, merge the reports',
    queued: true,
    async run(args, context) {
      if (!args) throw usageError(this);
      return start('ultrawork', (await import('../workflows/ultrawork.ts')).ultrawork, args, context);
    },
  },
  {
    name: 'deepinit',
    usage: '[path]',
    summary: 'walk the repository and write hierarchical AGENTS.md files',
    queued: true,
    run: async (args, context) =>
      start('deepinit', (await import('../workflows/deepinit/deepinit.ts')).deepinit, args, context),
  },
  {
    name: 'team',
    usage: '<n> <task> | create <name> <agent...> | use <name> | list | delete <name>',
    summary: 'n workers, one git worktree each, branches merged as tasks finish; or manage rosters',
    queued: true,
    async run(args, context) {
      if (!args) throw usageError(this);
      if (/^(create|use|list|delete)(\s|$)/i.test(args)) {
        return (await import('../agent/delegation/rosters.ts')).rosterCommand(args, context);
      }
      return start('team', (await import('../workflows/team/team.ts')).team, args, context);
    },
  },
];
