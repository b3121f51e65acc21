// /deepinit: an AGENTS.md for each main folder, then one above them. Agents only read; this code writes.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { describeFailure, SnowpeaError } from '../../../protocol/errors.ts';
import { plural } from '../../../protocol/plural.ts';
import { code, list } from '../../commands/markdown.ts';
import { isInside } from '../../permissions/paths.ts';
import { readRecords } from '../../tools/capture.ts';
import { projectPath } from '../../tools/paths.ts';
import { ripgrepCommand } from '../../tools/search/ripgrep.ts';
import { consult } from '../agents.ts';
import { text, title } from '../plan.ts';
import { GENERATED_FOLDER } from '../project-files.ts';
import { allEnded, failure, type Run } from '../run.ts';
import { openAgentsFile, saveNotes } from './agents-file.ts';

const MAX_FOLDERS = 24;

const report = {
  description: 'Hand in the notes. They are written to AGENTS.md for you.',
  schema: z.object({
    purpose: title.check(z.describe('What the folder is for, in one line')),
    notes: text(8000).check(z.describe('Markdown, with headings from ## down')),
  }),
};

const ADVICE = `The notes are loaded into every coding agent that works there, so each line must save it a search or a mistake. Leave out file listings, general advice and whatever one glance shows. State only what you saw in the files, and copy no secret. Stay under 50 lines, in the language of the project's own documents.

If there is an AGENTS.md or CLAUDE.md, read it. The section between the deepinit comments is what your notes replace; all other text stays, so do not repeat or contradict it. Change no file: call \`report\`.`;

const folderPrompt = (name: string): string => `Write the notes for the folder ${code(name)}.

Read its entry points and a fair sample of the rest. Say what it is for, which few files matter most and how they fit together, the conventions that a change must follow, how to test it, and any trap.

${ADVICE}`;

const rootPrompt = (name: string, index: string): string => `Write the top-level notes for ${code(name)}.

Read its README, manifests and CI set-up. Say what it is, the exact commands to install, build, lint and test (one test alone too), how the main parts relate, and the conventions that hold everywhere.
${index && `\nThese folders have notes of their own, and this list is added below yours:\n${index}\n`}
${ADVICE}`;

interface Result {
  /** For the user. */
  line: string;
  failed?: boolean;
  /** Set when the file is there to be linked. */
  entry?: { name: string; purpose?: string };
}

export async function deepinit(path: string, run: Run): Promise<void> {
  const root = await rootOf(run, path);
  const found = await mainFolders(run, root);
  const folders = found.slice(0, MAX_FOLDERS).sort();
  const lines = found
    .slice(MAX_FOLDERS)
    .map((name) => `${code(name)}: skipped, past the ${MAX_FOLDERS} largest folders`);
  run.say(`Writing AGENTS.md in ${plural(folders.length, 'folder')}, then the one above.`);
  let failures = 0;
  const write = async (folder: string, prompt: (name: string) => string, appendix = ''): Promise<Result> => {
    const result = await document(run, folder, prompt, appendix);
    lines.push(`${code(projectPath(run.session.workdir, join(folder, 'AGENTS.md')))}: ${result.line}`);
    if (result.failed) failures++;
    return result;
  };
  try {
    const links = await allEnded(folders.map(async (name) => link(name, await write(join(root, name), folderPrompt))));
    const index = list(links.flat());
    await write(root, (name) => rootPrompt(name, index), index && `\n\n## Folders\n\n${index}`);
  } finally {
    if (lines.length > 0) run.conclude(list(lines.sort()));
  }
  if (failures > 0)
    throw failure(`${plural(failures, 'file')} could not be made. See why above, then run /deepinit again.`);
}

function link(folder: string, { entry }: Result): string[] {
  if (!entry) return [];
  const target = `${encodeURIComponent(folder).replaceAll('(', '%28').replaceAll(')', '%29')}/${entry.name}`;
  return [`[${code(`${folder}/`)}](${target})${entry.purpose ? `: ${entry.purpose}` : ''}`];
}

async function document(run: Run, folder: string, prompt: (name: string) => string, appendix: string): Promise<Result> {
  const name = projectPath(run.session.workdir, folder);
  try {
    const present = await openAgentsFile(run, folder);
    if (!present.parts) {
      const line =
        'left alone, because its generated section was edited; remove the section or its comments for a new one';
      return { line, entry: present };
    }
    const read = await consult(run, { agent: 'explorer', title: `Describe ${name}`, task: prompt(name), report });
    if ('problem' in read) throw new Error(read.problem);
    // Opened again, since the user may have saved it while the agent read.
    const file = await openAgentsFile(run, folder);
    await saveNotes(run, file, read.answer.notes + appendix);
    const line = file.hides ? `written; it includes ${file.hides}, which it would otherwise hide` : 'written';
    return { line, entry: { name: file.name, purpose: read.answer.purpose } };
  } catch (error) {
    run.signal.throwIfAborted();
    return { line: `**not made**: ${describeFailure(error).message}`, failed: true };
  }
}

async function rootOf({ session }: Run, typed: string): Promise<string> {
  const path = typed.replace(/^(["'])(.*)\1$/, '$2') || '.';
  const root = await session.backend.realPath(session.resolve(path));
  if (!isInside(session.workdir, root)) {
    throw new SnowpeaError('invalid_params', `${path} is outside the project. Start snowpea there instead.`);
  }
  if ((await session.backend.stat(root))?.kind === 'directory') return root;
  throw new SnowpeaError('invalid_params', `${path} is not a folder. Usage: /deepinit [path]`);
}

/** The folders directly under `root` with two or more files that git does not ignore, largest first. */
async function mainFolders({ session: { backend }, signal }: Run, root: string): Promise<string[]> {
  const counts = new Map<string, number>();
  const count = (path: string): boolean => {
    const folder = path.slice(0, Math.max(0, path.indexOf('/')));
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
    return true;
  };
  const command = [...(await ripgrepCommand(backend, root)), '--files', '--glob=!.*', '--iglob=!agents.md'];
  await readRecords(backend, { command, cwd: root }, '\0', count, signal);
  signal.throwIfAborted();
  if (counts.size === 0) throw new SnowpeaError('invalid_params', `${root} has no files to describe yet.`);
  return [...counts]
    .filter(([name, files]) => name && files >= 2 && !GENERATED_FOLDER.test(name))
    .sort(([a, aFiles], [b, bFiles]) => bFiles - aFiles || (a < b ? -1 : 1))
    .map(([name]) => name);
}
