import { type CommandSource, type PromptCommand, usageError } from '../../commands/command.ts';
import { splitWords } from '../shell-text.ts';
import { qualifiedName } from './names.ts';
import type { OfferedPrompt } from './offer.ts';
import type { Server } from './server.ts';

/** The prompts of the servers that have been seen, as slash commands. */
export const mcpPrompts: CommandSource = {
  list: (place) =>
    place.core.mcp
      .active(place)
      .flatMap((server) => server.offer?.prompts.map((prompt) => commandFor(server, prompt)) ?? []),
};

function commandFor(server: Server, { name, description, arguments: wanted }: OfferedPrompt): PromptCommand {
  const command: PromptCommand = {
    name: qualifiedName(server.launch.name, name),
    usage: wanted.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' '),
    summary: description,
    source: `mcp:${server.launch.name}`,
    async expand(typed, { signal }) {
      const words =
        wanted.length === 1 ? [typed.replace(/^"([^"]*)"$/, '$1')] : wanted.length > 1 ? splitWords(typed) : [];
      // The last argument takes the rest of the line.
      const values = wanted.map((_, index) =>
        words.slice(index, index + 1 < wanted.length ? index + 1 : undefined).join(' '),
      );
      if (wanted.some(({ required }, index) => required && !values[index])) throw usageError(command);
      const args = Object.fromEntries(
        wanted.flatMap(({ name }, index) => (values[index] ? [[name, values[index]]] : [])),
      );
      const { messages } = await server.request(
        (client, options) => client.getPrompt({ name, arguments: args }, options),
        signal,
      );
      const { textOf } = await import('./result.ts');
      return server.secrets.mask(messages.map(({ content }) => textOf(content)).join('\n\n'));
    },
  };
  return command;
}
