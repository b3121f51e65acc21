import { agentNames } from '../agents/roster.ts';
import type { App } from '../app.ts';
import { allCommands } from '../commands/registry.ts';
import { oneLine } from '../views/format.ts';
import type { CompletionSource } from './completion.ts';

const FILE_SUGGESTIONS = 30;

function commands(app: App): CompletionSource {
  return {
    pattern: /^(\/[^\s/]*)$/,
    async suggest(word) {
      const typed = word.slice(1).toLowerCase();
      const rank = (name: string): number => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2);
      return (await allCommands(app))
        .filter(({ name }) => name.toLowerCase().includes(typed))
        .sort((a, b) => rank(a.name) - rank(b.name))
        .map(({ name, argsSchema, summary }) => ({
          label: oneLine(`/${name}`),
          detail: oneLine(summary),
          // Only a command whose start was typed runs on Enter: `/to` must not switch to `/auto`.
          value: { text: `/${name}`, complete: typed !== '' && name.startsWith(typed) && /^(\[|$)/.test(argsSchema) },
        }));
    },
  };
}

function files({ daemon, state }: App): CompletionSource {
  return {
    pattern: /(?:^|\s)(@(?:"[^"\n]*|[^\s"]*))$/,
    async suggest(word) {
      const query = word.replace(/^@"?/, '');
      const paths = await daemon.call('project.findFiles', {
        workdir: state.session.workdir,
        query,
        limit: FILE_SUGGESTIONS,
      });
      return paths
        .filter((path) => !/[\x00-\x1f\x7f-\x9f]/.test(path))
        .map((path) => ({ label: oneLine(path), value: { text: /\s/.test(path) ? `@"${path}"` : `@${path}` } }));
    },
  };
}

export const completionSources = (app: App): CompletionSource[] => [commands(app), files(app), agentNames(app)];
