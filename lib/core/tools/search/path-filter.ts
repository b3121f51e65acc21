import picomatch from 'picomatch';
import { projectPath } from '../paths.ts';

export interface PathFilter {
  /** Lets ripgrep skip most other files. */
  flags: string[];
  /** The leading folders that the pattern spells out, such as `src/api`; no match lies elsewhere. */
  base: string;
  /** Takes a path relative to the searched folder. */
  matches(path: string): boolean;
}

/** A last part that ripgrep and picomatch read alike. */
const PLAIN_NAME = /^[\w.*?-]*(\{[\w.*?-]+(,[\w.*?-]+)+\}[\w.*?-]*)?$/;

/**
 * ripgrep's own `--glob` overrides ignore files, so `**` would bring in node_modules. A file type does not.
 * The pattern only picks among the files under `folder`, and can never lead out of it.
 */
export function pathFilter(written: string, folder: string, workdir: string): PathFilter {
  const negated = written.startsWith('!');
  const given = written.slice(negated ? 1 : 0).replace(/\/$/, '/**');
  // The folder may be spelled out in the pattern as well, in full or from the project.
  const prefix = [`${folder}/`, `${projectPath(workdir, folder)}/`, './'].find((start) => given.startsWith(start));
  const pattern = given.slice(prefix?.length);
  if (/^\/|^~\/|(^|\/)\.\.(\/|$)/.test(pattern)) {
    throw new Error('A glob cannot leave the folder being searched. Put the folder in path, and the rest in the glob.');
  }
  const anchored = prefix !== undefined || pattern.includes('/');
  // Parentheses are common in folder names, and picomatch would read them as groups.
  const literal = pattern.replace(/(?<!\\)[()|]/g, '\\$&');
  const isMatch = picomatch(anchored ? literal : `**/${literal}`, { dot: true, nonegate: true, posix: true });
  const name = pattern.slice(pattern.lastIndexOf('/') + 1);
  const narrows = !negated && !name.includes('**') && PLAIN_NAME.test(name);
  return {
    base: negated ? '' : (/^([^*?[\]{}\\/]+\/)*/.exec(pattern)?.[0].slice(0, -1) ?? ''),
    flags: narrows ? [`--type-add=wanted:${name}`, '--type=wanted'] : [],
    matches: narrows && (!anchored || pattern === `**/${name}`) ? () => true : (path) => isMatch(path) !== negated,
  };
}
