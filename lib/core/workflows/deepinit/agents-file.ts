import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { INCLUDES_CLAUDE_FILE, MAX_INSTRUCTION_BYTES } from '../../agent/instructions.ts';
import { isConfigFile, isInside } from '../../permissions/paths.ts';
import { isSecretFile } from '../../tools/secret-files.ts';
import { readProjectFile, writeProjectFile } from '../project-files.ts';
import type { Run } from '../run.ts';
import { type Parts, splitAtSection, withSection } from './section.ts';

/** A folder's AGENTS.md, which need not exist yet. */
export interface AgentsFile {
  /** As the folder spells it. */
  name: string;
  /** With links resolved. */
  path: string;
  /** Undefined when someone has edited the generated section. */
  parts: Parts | undefined;
  /** The name of a CLAUDE.md that is loaded today, and that the new section would hide. */
  hides?: string;
}

export async function openAgentsFile(run: Run, folder: string): Promise<AgentsFile> {
  const { backend, workdir } = run.session;
  const names = (await backend.list(folder)).map(({ name }) => name).sort();
  const spelled = (wanted: string): string | undefined => names.find((name) => name.toLowerCase() === wanted);
  const name = spelled('agents.md') ?? 'AGENTS.md';
  const path = await backend.realPath(join(folder, name));
  // A link to CLAUDE.md is common.
  if (!isInside(workdir, path) || !/\.md$/i.test(path) || isConfigFile(path) || isSecretFile(path)) {
    throw new Error(`it leads to ${path}, which is not one of the project's documents`);
  }
  const bytes = (await readProjectFile(run, path)) ?? Buffer.alloc(0);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not UTF-8 text; save it as UTF-8');
  const text = bytes.toString();
  const parts = splitAtSection(text);

  const claude = spelled('claude.md');
  const separate = claude && (await backend.realPath(join(folder, claude))) !== path;
  const onlyOurs = parts && !(parts.before + parts.after).trim();
  const loaded = onlyOurs || INCLUDES_CLAUDE_FILE.test(parts?.section ?? '');
  return { name, path, parts, hides: separate && loaded ? claude : undefined };
}

export async function saveNotes(run: Run, { path, parts, hides }: AgentsFile, notes: string): Promise<void> {
  if (!parts) throw new Error('its generated section was edited meanwhile');
  const text = withSection(parts, run.session.log.secrets.mask(hides ? `@${hides}\n\n${notes}` : notes));
  if (Buffer.byteLength(text) > MAX_INSTRUCTION_BYTES) {
    throw new Error('it would pass 64 KB and no longer be loaded; shorten it');
  }
  await writeProjectFile(run, path, text);
}
