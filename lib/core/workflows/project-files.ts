// The files that workflows read and write themselves. A repository's links must not steer them.
import { join } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import { projectPath } from '../tools/paths.ts';
import type { Run } from './run.ts';

const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** Folders of dependencies, build output and caches, which a tool can make again. */
export const GENERATED_FOLDER =
  /^(node_modules|bower_components|vendor|third_party|pods|\.?venv|site-packages|dist|build|out|target|obj|coverage|__pycache__|.*\.egg-info|\.(\w+_)?cache|\.(next|nuxt|gradle|tox|turbo))$/i;

/** The absolute path of `name`, which no link may lie on the way to. */
export async function unlinkedPath({ session }: Run, name: string): Promise<string> {
  const path = join(session.workdir, name);
  const real = await session.backend.realPath(path);
  if (real === path) return path;
  throw new SnowpeaError('invalid_config', `${name} leads through a link to ${real}. Remove the link and try again.`);
}

/** Undefined when there is no such file. */
export async function readProjectFile({ session }: Run, path: string): Promise<Buffer | undefined> {
  const info = await session.backend.stat(path);
  if (info && (info.kind !== 'file' || info.size > MAX_FILE_BYTES)) {
    const name = projectPath(session.workdir, path);
    throw new SnowpeaError('invalid_config', `${name} must be a regular file of at most 8 MB. Move it away.`);
  }
  return info && session.backend.read(path);
}

/** Passes the gate as a `write_file` call would. */
export async function writeProjectFile(run: Run, path: string, content: string | Buffer): Promise<void> {
  const name = projectPath(run.session.workdir, path);
  await run.permit({
    tool: 'write_file',
    permission: 'write',
    args: { path: name },
    effects: [{ kind: 'write', path }],
  });
  await run.session.backend.write(path, Buffer.from(content)).catch((error: Error) => {
    throw new SnowpeaError('invalid_config', `Could not write ${name}: ${error.message}`);
  });
}
