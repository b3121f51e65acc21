import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as z from 'zod/mini';
import { SnowpeaError, systemCode } from '../../../protocol/errors.ts';
import type { CommandContext } from '../../commands/command.ts';
import { code } from '../../commands/markdown.ts';
import { Library } from '../../extensions/library.ts';
import type { Session } from '../../session/session.ts';
import { refuseLinkOut } from '../../settings/settings-store.ts';
import { builtinTools } from '../../tools/registry.ts';
import { delegateForReport } from './delegate.ts';
import { activeTeam, allAgents } from './roster.ts';

const text = z.string().check(z.trim(), z.minLength(1));
const usableTools = builtinTools.filter(({ rootOnly }) => !rootOnly).map(({ name }) => name);
const schema = z.object({
  name: z
    .string()
    .check(z.refine((name) => /^[a-z][a-z\d-]{0,47}$/.test(name), 'must be lower-case words joined by hyphens')),
  description: text,
  tools: z.optional(z.array(z.enum(usableTools))),
  prompt: text,
});

const brief = (wish: string): string => `Define a new agent for this project. The user describes it as:

${wish}

Look at the project only as far as the agent needs facts from it. Then call report with:
- name: one or two lower-case words joined by hyphens; the user's own name for it if they gave one.
- description: one short line that tells another agent when to hand it work.
- tools: the few that it needs if it should not change things; otherwise leave this out.
- prompt: its system prompt, in the second person and under 300 words: its job, how to go about it here, what it must leave alone, and what its reply holds. It cannot ask questions.`;

/** `/agent create`: an agent drafts the definition, and it is saved under a name that nothing else has. */
export async function createAgent(wish: string, { session, signal }: CommandContext): Promise<string> {
  const folder = join(session.workdir, '.snowpea', 'agents');
  if (session.mode === 'plan') {
    throw new SnowpeaError(
      'mode_denied',
      '/agent create writes a file, which plan mode does not allow. /accept switches the mode.',
    );
  }
  refuseLinkOut(session.workdir, folder);
  const { report, ok, summary } = await delegateForReport(
    session,
    {
      agent: 'architect',
      anyRoster: true,
      task: brief(wish),
      title: `Define an agent: ${wish}`,
      tools: ['read_file', 'glob', 'grep'],
    },
    { description: 'Hand in the definition.', schema },
    signal,
  );
  if (!report) {
    const cause = ok
      ? 'The model wrote no usable definition. Try again, or another model.'
      : summary.split('\n\n', 1)[0];
    throw new SnowpeaError('agent_failed', `No agent was created. ${cause}`);
  }
  const name = freeName(session, folder, report.name);
  const path = join(folder, `${name}.md`);
  const tools = report.tools?.length ? `tools: ${report.tools.join(', ')}\n` : '';
  const description = JSON.stringify(report.description.replace(/\s+/g, ' '));
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `---\nname: ${name}\ndescription: ${description}\n${tools}---\n\n${report.prompt}\n`, {
      flag: 'wx',
    });
  } catch (error) {
    throw new SnowpeaError(
      'invalid_config',
      `Cannot write ${path} (${systemCode(error)}). Check the folder's permissions.`,
    );
  }
  const team = activeTeam(session.settings());
  const next = team
    ? `It is not on the active team ${team.name}; ${code('/team use none')} lets it work.`
    : `Try it with ${code(`$${name} <task>`)}.`;
  return `Created the agent ${code(name)} in ${code(relative(session.workdir, path))}. ${next}`;
}

function freeName(session: Session, folder: string, wanted: string): string {
  const taken = new Set(allAgents(Library.of(session)).map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; taken.has(name) || existsSync(join(folder, `${name}.md`)); number++)
    name = `${wanted}-${number}`;
  return name;
}
