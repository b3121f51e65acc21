import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isInside } from '../permissions/paths.ts';
import { head } from '../tools/bounds.ts';
import { isSecretFile } from '../tools/secret-files.ts';
import { FrontMatter } from './front-matter.ts';
import type { Root } from './roots.ts';

export type DefinitionKind = 'skill' | 'command' | 'agent';

/** A file that may hold a definition. */
export interface DefinitionFile {
  kind: DefinitionKind;
  path: string;
  /** The name that its place gives it. */
  fileName: string;
  root: Root;
}

/** What a file says of itself. Its body is read when it is used. */
export interface Traits {
  name: string;
  description: string;
  argumentHint: string | undefined;
  /** Names for the arguments, in order. */
  argumentNames: string[];
  /** Undefined allows all. */
  allowedTools: string[] | undefined;
  userInvocable: boolean;
  modelInvocable: boolean;
}

export interface Definition extends DefinitionFile, Traits {}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_DESCRIPTION_CHARS = 1024;
const MAX_NAME_CHARS = 128;

/** Throws the reason why the file cannot be used. */
export function readDefinition(file: DefinitionFile): { traits: Traits; body: string; matter: FrontMatter } {
  const matter = new FrontMatter(readText(file));
  const { body } = matter;
  const stated = matter.text('description');
  if (!body && !stated) throw new Error('it is empty');
  const given = file.kind === 'command' ? undefined : matter.text('name')?.replace(/ #.*/, '');
  // `name: PDF Tools` is a title, and cannot be typed after a slash.
  const name = given && !/[\s/\\]/.test(given) ? given : file.fileName.replace(/\s+/g, '-');
  if (name.length > MAX_NAME_CHARS || /[\0-\x1f\x7f-\x9f<>]/.test(name)) throw new Error('its name is not usable');
  const description = [stated ?? /[^\s#].*/.exec(body)?.[0], matter.text('when-to-use')].filter(Boolean).join(' ');
  const traits = {
    name: detached(name.normalize()),
    description: detached(head(description, MAX_DESCRIPTION_CHARS)),
    argumentHint: matter.text('argument-hint'),
    argumentNames: matter.list('arguments')?.filter((word) => /^[a-z_]\w*$/i.test(word)) ?? [],
    allowedTools: matter.list(file.kind === 'agent' ? 'tools' : 'allowed-tools'),
    userInvocable: matter.flag('user-invocable') ?? true,
    modelInvocable: !matter.flag('disable-model-invocation'),
  };
  return { traits, body, matter };
}

/** A slice would keep the whole file in memory. */
const detached = (text: string): string => Buffer.from(text).toString();

/** A repository's link may not lead out of it or to a secret: the text goes to the vendor unasked. */
function readText({ path, root: { boundary } }: DefinitionFile): string {
  if (boundary) {
    const real = realpathSync.native(path);
    if (!isInside(boundary, real) || isSecretFile(real) || !/\.md$/i.test(real)) {
      throw new Error('it is a link to something other than a Markdown file of this project');
    }
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw new Error('it is over 1 MB; move the details to files beside it');
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes('\0')) throw new Error('it is not UTF-8 text; save it as UTF-8');
  return text;
}
