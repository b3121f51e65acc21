// AGENTS.md, else CLAUDE.md: what the user and the project want every agent to know.
import { dirname, join } from 'node:path';
import { isConfigFile, isInside } from '../permissions/paths.ts';
import type { Session } from '../session/session.ts';
import { isSecretFile } from '../tools/secret-files.ts';

const FILE_NAMES = ['agents.md', 'claude.md'];
export const MAX_INSTRUCTION_BYTES = 64 * 1024;
/** With this line, an AGENTS.md adds to the CLAUDE.md beside it instead of replacing it. */
export const INCLUDES_CLAUDE_FILE = /^@claude\.md$/im;

/** From the home, then from the repository's root down to the project directory. */
export async function startingInstructions(session: Session): Promise<string[]> {
  const ancestors = foldersDownTo(session.workdir);
  const isRepository = await Promise.all(
    ancestors.map((folder) => session.backend.stat(join(folder, '.git')).catch(() => undefined)),
  );
  const folders = ancestors.slice(isRepository.findLastIndex(Boolean));
  const found = await Promise.all([
    readInstructions(session, session.home),
    ...folders
      .filter((folder) => folder !== session.home)
      .map((folder) => readInstructions(session, folder, folders[0])),
  ]);
  return found.filter((text) => text !== undefined);
}

/** Hands the model the instructions of each folder between the project directory and `path`, once. */
export async function tellNestedInstructions(session: Session, path: string, visited: Set<string>): Promise<void> {
  const { workdir } = session;
  for (const folder of foldersDownTo(path)) {
    if (folder === workdir || !isInside(workdir, folder) || visited.has(folder)) continue;
    visited.add(folder);
    const text = await readInstructions(session, folder, workdir);
    if (text) session.tell(`instructions:${folder}`, text);
  }
}

function foldersDownTo(path: string): string[] {
  return dirname(path) === path ? [path] : [...foldersDownTo(dirname(path)), path];
}

/** A repository's link may not lead out of `root` or to a secret: the text goes to the vendor unasked. */
async function readInstructions({ backend, log }: Session, folder: string, root?: string): Promise<string | undefined> {
  const names = (await backend.list(folder).catch(() => [])).map(({ name }) => name).sort();
  const found: string[] = [];
  for (const name of FILE_NAMES.flatMap((wanted) => names.filter((name) => name.toLowerCase() === wanted))) {
    const path = join(folder, name);
    try {
      const real = await backend.realPath(path);
      if (
        root !== undefined &&
        (!isInside(root, real) || isSecretFile(real) || (real !== path && isConfigFile(real)))
      ) {
        throw new Error('it is a link to a secret, or to a file outside the project');
      }
      const info = await backend.stat(real);
      if (info?.kind !== 'file') continue;
      if (info.size > MAX_INSTRUCTION_BYTES) throw new Error('it is over 64 KB; shorten it');
      const text = new TextDecoder()
        .decode(await backend.read(real))
        .replaceAll('\r\n', '\n')
        .trim();
      if (text.includes('\0')) throw new Error('it is not UTF-8 text; save it as UTF-8');
      if (!text) continue;
      found.push(`<instructions path="${path}">\n${text}\n</instructions>`);
      if (!INCLUDES_CLAUDE_FILE.test(text)) break;
    } catch (error) {
      log.broadcast('notice', { message: `${path} was not loaded: ${(error as Error).message}.` });
    }
  }
  return found.join('\n\n') || undefined;
}
