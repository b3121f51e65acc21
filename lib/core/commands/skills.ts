import { SnowpeaError } from '../../protocol/errors.ts';
import { note } from '../agent/prompts.ts';
import type { Definition } from '../extensions/definition.ts';
import { Library, qualifiedName } from '../extensions/library.ts';
import { checkedName } from '../extensions/names.ts';
import { type CommandSource, type PromptCommand, usageError } from './command.ts';

function commandOf(name: string, definition: Definition): PromptCommand {
  const { source, plugin } = definition.root;
  return {
    name,
    usage: definition.argumentHint,
    summary: definition.description,
    source: plugin ? 'plugin' : source === 'builtin' ? source : 'skill',
    expand: async (args, context) =>
      (await import('../extensions/skills/expand.ts')).expandSkill(definition, args, context),
  };
}

/** Skills and command files. One that has the name of a built-in command is listed as `<plugin or source>:<name>`. */
export function skillCommands(isBuiltIn: (name: string) => boolean): CommandSource {
  return {
    list: (place) =>
      Library.of(place)
        .list()
        .filter(({ definition }) => definition.kind !== 'agent' && definition.userInvocable)
        .map(({ name, definition }) => commandOf(isBuiltIn(name) ? qualifiedName(definition) : name, definition)),
    find(name, place) {
      const definition = Library.of(place).find(name);
      if (definition?.userInvocable === false) {
        throw new SnowpeaError('not_found', `Only the model can use the skill ${definition.name}. Ask it to.`);
      }
      return definition && commandOf(name, definition);
    },
  };
}

const lesson = (
  name: string,
): string => `Turn what this session worked out into a skill that a later session, which remembers none of it, can follow.

Write .snowpea/skills/${name}/SKILL.md. If it exists, read it and improve it instead. It starts with:

---
name: ${name}
description: what it does and when to use it, on one line, in the words that a user would ask with
argument-hint: [what varies from one use to the next, if anything]
---

Below that, give the steps that worked, in order, with the exact commands and paths; how to check the result; and the dead ends and corrections from the user that are worth avoiding next time. Write $ARGUMENTS where the user's input goes. Keep only what would be true again: no secrets, no story of this session, nothing that any agent would do anyway. Stay under 100 lines.

Then say in one line how to run it. If the session holds nothing worth repeating, say so and write nothing.`;

export const learnCommand: PromptCommand = {
  name: 'skill',
  usage: 'learn [name]',
  summary: 'save what this session worked out as a skill of the project',
  async expand(args, { session }) {
    const [matched, name] = /^learn(?:\s+(\S+))?$/i.exec(args) ?? [];
    if (!matched) throw usageError(learnCommand);
    if (!session.state.conversation.steps.some((step) => 'reply' in step || step.origin === 'summary')) {
      throw new SnowpeaError('invalid_params', 'There is nothing to learn from yet. Do the task once, then run this.');
    }
    return note(lesson(name ? checkedName(name, 'skill') : '<a short lower-case name with hyphens>'));
  },
};
